// Package step names the things that the oracle does. Explanations, coverage and
// the names of findings are all made of them.
package step

import (
	"iter"
	"math/bits"

	"github.com/loopcheck/loopcheck/program"
)

// An Op is one kind of step. Ops are ordered from the most common to the most
// particular, so the last one that a small program takes says what it is about.
type Op uint8

type entry struct {
	name, subject, why string
	needs              program.Features
}

var table []entry

func define(name string, needs program.Features, subject, why string) Op {
	table = append(table, entry{name, subject, why, needs})
	return Op(len(table) - 1)
}

// String returns the name of op, as it stands in results and known findings.
func (op Op) String() string { return table[op].name }

// Subject names op in a phrase for a bug report.
func (op Op) Subject() string { return table[op].subject }

// Why says in one sentence what op does to the order of things.
func (op Op) Why() string { return table[op].why }

// Needs returns the features without which no generated program takes op.
func (op Op) Needs() program.Features { return table[op].needs }

// Reachable reports whether programs generated for the host, from the given features, can take op.
func (op Op) Reachable(host program.Host, features program.Features) bool {
	return op.Needs()&^features == 0 && (op != Clamp || host == program.Web)
}

// Every yields every Op.
func Every() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for i := 0; i < len(table) && yield(Op(i)); i++ {
		}
	}
}

// A Set is a set of Ops.
type Set [3]uint64

// Add puts op in s.
func (s *Set) Add(op Op) { s[op/64] |= 1 << (op % 64) }

// Has reports whether op is in s.
func (s Set) Has(op Op) bool { return s[op/64]&(1<<(op%64)) != 0 }

// Union returns the Ops that are in s or in other.
func (s Set) Union(other Set) Set { return Set{s[0] | other[0], s[1] | other[1], s[2] | other[2]} }

// Without returns the Ops of s that are not in other.
func (s Set) Without(other Set) Set {
	return Set{s[0] &^ other[0], s[1] &^ other[1], s[2] &^ other[2]}
}

// Len counts the Ops in s.
func (s Set) Len() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2])
}

// Each yields the Ops in s, the most particular last.
func (s Set) Each() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Op(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Remove takes op out of s.
func (s *Set) Remove(op Op) { s[op/64] &^= 1 << (op % 64) }
