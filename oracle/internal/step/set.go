package step

import (
	"iter"
	"math/bits"
)

// A Set is a set of Ops.
type Set [3]uint64

// Add puts op in s.
func (s *Set) Add(op Op) { s[op/64] |= 1 << (op % 64) }

// Remove takes op out of s.
func (s *Set) Remove(op Op) { s[op/64] &^= 1 << (op % 64) }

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

// Each yields the Ops in s.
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
