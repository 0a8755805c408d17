package step

import (
	"fmt"
	"iter"
	"math/bits"
	"strings"
)

// A Fact is a step with a single trait, such as an await that was given a thenable.
type Fact struct {
	Op    Op
	Trait Traits
}

// Plain reports whether f says only that its step was taken.
func (f Fact) Plain() bool { return f.Trait == Taken }

// Qualifier names f's trait. It is empty for a plain fact.
func (f Fact) Qualifier() string {
	if least := f.Trait.least(); least > 0 {
		return fmt.Sprint("from-", least)
	}
	return traitWords[bits.TrailingZeros64(uint64(f.Trait))].name
}

// Phrase words f's trait, to follow the subject of its step. It is empty for a plain fact.
func (f Fact) Phrase() string {
	least := f.Trait.least()
	switch {
	case least == 0:
		return traitWords[bits.TrailingZeros64(uint64(f.Trait))].phrase
	case f.Op.Measures():
		return fmt.Sprint("of ", least, " or more")
	}
	return fmt.Sprint(least, " times or more")
}

// String returns the name of f, as it stands in results and known findings.
func (f Fact) String() string { return strings.TrimSuffix(f.Op.String()+":"+f.Qualifier(), ":") }

// MarshalText writes f as String does.
func (f Fact) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (f *Fact) UnmarshalText(text []byte) error {
	name, qualifier, _ := strings.Cut(string(text), ":")
	for op := range table {
		if table[op].name != name {
			continue
		}
		for trait := range (atLeastTwo<<mostDoublings - 1).Each() {
			*f = Fact{Op(op), trait}
			if f.Qualifier() == qualifier {
				return nil
			}
		}
	}
	return fmt.Errorf("unknown step %q", text)
}

// Facts is a set of facts: for each step, its traits.
type Facts [len(Set{}) * 64]Traits

// Has reports whether f is in s.
func (s *Facts) Has(f Fact) bool { return s[f.Op]&f.Trait != 0 }

// Shared returns the facts that are both in s and in other.
func (s *Facts) Shared(other *Facts) *Facts {
	var both Facts
	for op := range s {
		both[op] = s[op] & other[op]
	}
	return &both
}

// Add puts the facts of other in s.
func (s *Facts) Add(other *Facts) {
	for op := range s {
		s[op] |= other[op]
	}
}

// Each yields the facts in s.
func (s *Facts) Each() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for op, traits := range s {
			for trait := range traits.Each() {
				if !yield(Fact{Op(op), trait}) {
					return
				}
			}
		}
	}
}
