// Package trial runs programs on one engine and judges what they print.
package trial

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
)

// Terms say what an engine is held to.
type Terms struct {
	// Host defaults to the engine's own, and Features to all of the host's.
	Host     program.Host
	Features program.Features
	// Allow holds deviations besides those that the engine is known for. With Strict it may make no others.
	Allow  program.Deviations
	Strict bool
}

// A Bench is an engine, with the terms that it is held to and what it was found to have.
type Bench struct {
	Runner runners.Runner
	Info   runners.Info
	Host   program.Host
	Support
	// ProbeTime is how long the engine took to say what it has.
	ProbeTime time.Duration
	// Hangs says that the engine is proven to, so that further hangs need not be waited out.
	Hangs *atomic.Bool

	terms Terms
}

// Open finds out what the engine has. It returns a Bench even with an error.
func Open(ctx context.Context, runner runners.Runner, terms Terms) (*Bench, error) {
	info, start := runner.Info(), time.Now()
	b := &Bench{Runner: runner, Info: info, Host: cmp.Or(terms.Host, info.Host), Hangs: new(atomic.Bool), terms: terms}
	err := b.probe(ctx)
	b.ProbeTime = time.Since(start)
	return b, err
}

// On returns a bench that holds the same engine to another host.
func (b *Bench) On(host program.Host) *Bench {
	other := *b
	other.Host = host
	return &other
}

// An InconclusiveError says why too little was tested for a pass.
type InconclusiveError string

func (e InconclusiveError) Error() string { return string(e) }
