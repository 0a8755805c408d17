package result

import (
	"bytes"
	"math/big"
	"slices"
)

// Coverage says which of the oracle's steps the programs took, and which they took together.
type Coverage struct {
	// Steps names the steps that the tested features can reach.
	Steps []string `json:"steps"`
	// Met has a row for each step. Bit j is set if one program took that step and step j.
	Met []Row `json:"met"`
}

// A Row is a set of bits, written in hexadecimal.
type Row struct{ big.Int }

// MarshalJSON writes the row as a string.
func (r Row) MarshalJSON() ([]byte, error) { return []byte(`"0x` + r.Text(16) + `"`), nil }

// UnmarshalJSON reads what MarshalJSON wrote.
func (r *Row) UnmarshalJSON(text []byte) error { return r.UnmarshalText(bytes.Trim(text, `"`)) }

func (c Coverage) met(i, j int) bool { return i < len(c.Met) && c.Met[i].Bit(j) == 1 }

// Missed returns the steps that no program took.
func (c Coverage) Missed() (missed []string) {
	for i, name := range c.Steps {
		if !c.met(i, i) {
			missed = append(missed, name)
		}
	}
	return missed
}

// Pairs counts the pairs of different steps that met in a program, and all such pairs.
func (c Coverage) Pairs() (met, all int) {
	for i := range c.Steps {
		for j := range i {
			if all++; c.met(i, j) {
				met++
			}
		}
	}
	return met, all
}

// Plus returns what either of two Coverages has.
func (c Coverage) Plus(d Coverage) Coverage {
	sum := Coverage{Steps: slices.Clone(c.Steps)}
	places := make([]int, len(d.Steps))
	for i, name := range d.Steps {
		if places[i] = slices.Index(sum.Steps, name); places[i] < 0 {
			places[i], sum.Steps = len(sum.Steps), append(sum.Steps, name)
		}
	}
	sum.Met = make([]Row, len(sum.Steps))
	for i := range min(len(c.Met), len(c.Steps)) {
		sum.Met[i].Set(&c.Met[i].Int)
	}
	for i, place := range places {
		row := &sum.Met[place].Int
		for j, column := range places {
			if d.met(i, j) && row.Bit(column) == 0 {
				row.SetBit(row, column, 1)
			}
		}
	}
	return sum
}
