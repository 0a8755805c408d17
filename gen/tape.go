package gen

import "math/rand/v2"

// A Tape is a program's choices as numbers. The first decides its features and its traits, and
// each other one statement at the top level. A change to one of those leaves the other statements
// as they were, apart from what they share with its statement.
type Tape []uint64

// A tapeSource starts its stream afresh for each number.
type tapeSource struct {
	stream
	traits     uint64
	statements []uint64
	// depth counts the spans that are open, and outermost those that were begun outside any.
	depth, outermost uint64
}

func newTapeSource(tape Tape) *tapeSource {
	s := &tapeSource{stream: stream{new(rand.PCG)}}
	if len(tape) > 0 {
		s.traits, s.statements = tape[0], tape[1:]
	}
	return s
}

func (s *tapeSource) restart(seed, part uint64) { s.random.Seed(mix(seed, 0), mix(seed, part)) }

// span gives each its own stream, so that one which takes more draws shifts no other.
func (s *tapeSource) span() func() {
	if s.depth == 0 {
		s.outermost++
		s.restart(s.traits, s.outermost)
	}
	seed := s.draw()
	outer := *s.random
	s.restart(seed, 0)
	s.depth++
	return func() {
		*s.random = outer
		s.depth--
	}
}

func (s *tapeSource) list(most int, more func() bool, write func()) {
	if s.depth > 0 {
		s.stream.list(most, more, write)
		return
	}
	s.depth++
	for _, seed := range s.statements[:min(most, len(s.statements))] {
		s.restart(seed, 0)
		write()
	}
	s.depth--
}

func (*tapeSource) room(int) int { return ownRoom }
