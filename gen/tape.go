package gen

import (
	"hash/crc64"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A Tape is a program's choices as words. The first decides its features and its traits, and
// each other word one statement at the top level. Any text is a tape, and a change to one word
// leaves the other statements as they were, apart from what they share with its statement.
type Tape string

// NewTape returns a random tape. It is short, since Go's fuzzer spends long on minimising a long
// input, but its words are long enough that most of the fuzzer's edits fall within one.
func NewTape(seed uint64) Tape {
	words := make([]string, 6)
	for i := range words {
		words[i] = strconv.FormatUint(mix(seed, uint64(i)), 36)
	}
	return Tape(strings.Join(words, " "))
}

// A tapeSource starts its stream afresh for each word.
type tapeSource struct {
	stream
	traits     string
	statements []string
	// depth counts the spans that are open, and outermost those that were begun outside any.
	depth, outermost uint64
}

func newTapeSource(tape Tape) *tapeSource {
	s := &tapeSource{stream: stream{new(rand.PCG)}}
	if words := strings.Fields(string(tape)); len(words) > 0 {
		s.traits, s.statements = words[0], words[1:]
	}
	s.restart(s.traits, 0)
	return s
}

var digests = crc64.MakeTable(crc64.ISO)

func (s *tapeSource) restart(word string, part uint64) {
	digest := crc64.Checksum([]byte(word), digests)
	s.random.Seed(mix(digest, 0), mix(digest, part))
}

// span gives each its own stream, so that one which takes more draws shifts no other.
func (s *tapeSource) span() func() {
	if s.depth == 0 {
		s.outermost++
		s.restart(s.traits, s.outermost)
	}
	seed := s.draw()
	outer := *s.random
	s.random.Seed(seed, mix(seed, 0))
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
	for _, word := range s.statements[:min(most, len(s.statements))] {
		s.restart(word, 0)
		write()
	}
	s.depth--
}

func (*tapeSource) room(int) int { return ownRoom }
