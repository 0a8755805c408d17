// Package runners runs programs on JavaScript engines: source text in, trace out.
// Each kind of engine has a subpackage, so that importing this one links none.
package runners

import (
	"context"
	"errors"
	"time"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/program"
)

// A Runner runs scripts on one engine. Its methods are safe for concurrent use.
//
// An engine's own failure is a trace and never an error: a crash, hang or flood
// that recurs with one script alone is that script's Ending, and the other
// scripts of its batch are run again. An error means that the job could not be
// done, as with a broken prelude, or that ctx ended.
type Runner interface {
	Info() Info
	// Run returns one trace for each script, by the fastest means that neither
	// hides a fault nor causes one.
	Run(ctx context.Context, batch []Script) ([]program.Trace, error)
	// Replay runs one script as a user would: as a plain script, in a fresh page,
	// process or runtime, under the engine's default settings.
	Replay(ctx context.Context, script Script) (program.Trace, error)
	// Restarts counts the crashes and hangs that no single script repeated.
	Restarts() int
	// Close stops the engine and removes its files.
	Close() error
}

// Info describes an engine, and how to keep it busy.
type Info struct {
	Name, Version string
	Host          program.Host
	// Deviations is what the engine is known to depart from the standards in.
	Deviations program.Deviations
	// Supplied is what the engine lacks and the harness stands in for.
	Supplied []Supply
	// Replaced names, in order, the globals and the members of builtins that the prelude
	// replaced, added or removed, such as "Promise" and "Promise.prototype.finally".
	Replaced []string
	// BatchSize is the number of scripts that one call of Run is best given.
	BatchSize int
	// Width is the number of calls of Run to keep going at once.
	Width int
}

// A Supply is a feature, or a part of one, whose behaviour is the harness's own. A
// program that passes says nothing of the engine in that respect.
type Supply struct {
	Feature program.Features
	// Part is a phrase such as "clearing", and empty for the whole feature.
	Part string
}

// A Script is a program as an engine gets it.
type Script struct {
	Source string
	// Uses tells the runner what the script must not share with others, and
	// whether it can run on a virtual clock.
	Uses  program.Features
	Setup program.Setup
	// Alone has Run give the script a fresh realm, as a plain script. It is for a user's
	// file, which may reach the global object or a builtin in ways that Uses does not show.
	Alone bool
	// Exclusive keeps other scripts out of the event loop while this one runs, in a realm
	// that may be kept.
	Exclusive bool
	// Waits is how long the program rightly waits for its timers, where that is known. The
	// runner adds it to its patience, whichever API the program waits through.
	Waits time.Duration
	// RealClock asks for real time from an engine that also has virtual time.
	RealClock bool
	// Hasty has the runner take a short silence for a hang, fewer lines for a flood, and
	// a first crash at its word. That is quick, but such an ending is no proof.
	Hasty bool
}

// Options is what every runner can be given.
type Options struct {
	// Path names the engine's binary, in place of a search on PATH.
	Path string
	// Jobs is the number of cores to use. Zero means all.
	Jobs int
	// Prelude is the source of a script that runs before the programs.
	Prelude string
	// Transform is a command line that rewrites the programs, from standard input
	// to standard output.
	Transform string
	// Isolate gives every script a process of its own, where there are processes.
	Isolate bool
}

// ErrNotFound is wrapped by the error of a constructor whose engine is not installed.
var ErrNotFound = child.ErrNotFound

// ErrBroken is wrapped by the error of an engine that fails whatever it is given, from the
// start or from some time on. Its runner is of no more use.
var ErrBroken = errors.New("the engine cannot run an empty script")

// ErrAbandoned is wrapped by the error of a Go function that has left too many calls
// running. The traces that it gave before stand.
var ErrAbandoned = errors.New("the engine goes on with runs that were given up")
