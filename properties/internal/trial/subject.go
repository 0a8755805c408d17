package trial

import (
	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// A Subject is a program on its way through an engine.
type Subject struct {
	Program *program.Program
	Script  runners.Script
	Origin  Origin
}

// An Origin says where a failing program came from.
type Origin struct {
	// Index is its number among the seed's programs, or with Reference in the sequence that
	// has no seed. It is -1 for any other program.
	Index     int
	Reference bool
	// File is the name of a user's file.
	File string
	// Known says that it is from the file of known findings.
	Known bool
	// Race says that it fails only in some runs.
	Race bool
	// Source is what it was shrunk to.
	Source string
}

// NewSubject takes p to be what source says.
func NewSubject(p *program.Program, source string, origin Origin) *Subject {
	return &Subject{p, runners.Script{Source: source, Uses: p.Uses(), Setup: p.Setup}, origin}
}

// One program in realClockEvery gets real time from an engine with a virtual clock,
// which hides races.
const realClockEvery = 16

// Generated returns one of a seed's programs.
func (b *Bench) Generated(seed uint64, index int) *Subject {
	p := gen.Nth(seed, index, b.Host, b.Features)
	return b.Numbered(p, p.String(), Origin{Index: index})
}

// Numbered returns a subject whose origin has an index.
func (b *Bench) Numbered(p *program.Program, source string, origin Origin) *Subject {
	s := NewSubject(p, source, origin)
	s.Script.RealClock = (origin.Index+origin.Index/realClockEvery)%realClockEvery == 0
	s.Script.Hasty = b.Hangs.Load()
	return s
}

// Variant returns a subject for an edit of s, which is run as s is, but in haste.
func (s *Subject) Variant(p *program.Program, source string) *Subject {
	v := NewSubject(p, source, s.Origin)
	v.Script.RealClock, v.Script.Hasty = s.Script.RealClock, true
	v.Script.Alone, v.Script.Exclusive, v.Script.Waits = s.Script.Alone, s.Script.Exclusive, s.Script.Waits
	return v
}
