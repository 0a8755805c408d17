// Package function runs programs on an engine that is a Go function. It links no engine.
package function

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

const (
	// callsPerCore is high because an engine on the real clock mostly waits.
	callsPerCore = 32
	// callPatience is longer than elsewhere, since a call shows no progress until it ends.
	callPatience = 3 * batch.ReplayPatience
)

// An Engine is a JavaScript engine that a Go function runs.
type Engine struct {
	Name string
	// Host is the event loop that the engine means to be like. It defaults to program.Web.
	Host program.Host
	// Run runs the script in a fresh runtime until nothing is left to do, and returns
	// what the script passed to console.log or print, with a line end after each call.
	// It should return once ctx ends, which is when the run is given up. It is called
	// from many goroutines at once, unless Options.Jobs is 1.
	Run func(ctx context.Context, script string) (output string, err error)
}

// Open returns a runner for the engine, or an error if that cannot run an empty script.
// It is closed at the latest when ctx ends, and also works inside a testing/synctest bubble.
//
// A panic is a crash. So is an error, unless the program leaves something uncaught. A call
// that takes over 30 seconds has hung. If too many such calls go on running, the runner
// fails with runners.ErrAbandoned.
func Open(ctx context.Context, engine Engine, options runners.Options) (runners.Runner, error) {
	info, f, config := engine.parts(options)
	return batch.Open(ctx, info, f, config)
}

// New is Open for an engine of the web host that cannot be cancelled. It runs nothing yet.
func New(name string, run func(script string) (output string, err error), options runners.Options) runners.Runner {
	engine := Engine{Name: name, Run: func(_ context.Context, script string) (string, error) { return run(script) }}
	info, f, config := engine.parts(options)
	return batch.New(context.Background(), info, f, config)
}

func (e Engine) parts(options runners.Options) (runners.Info, *function, batch.Config) {
	cores := batch.Cores(options.Jobs)
	calls := callsPerCore * cores
	if options.Jobs == 1 {
		calls = 1
	}
	host := cmp.Or(e.Host, program.Web)
	info := runners.Info{Name: e.Name, Host: host, Deviations: program.UnknownEngine, BatchSize: 64, Width: cores}
	f := &function{run: e.Run, shell: harness.Shell{Host: host, Prelude: options.Prelude, Embedded: true}}
	return info, f, batch.Config{Transform: options.Transform, Replays: calls, Independent: calls > 1}
}

// A function is an engine that gets one script for each call.
type function struct {
	run       func(context.Context, string) (string, error)
	shell     harness.Shell
	abandoned abandoned
}

func (*function) Close() error { return nil }

func (*function) Lane(runners.Script) batch.Lane { return batch.Lane{} }

func (*function) Run(context.Context, batch.Chunk) ([]program.Trace, error) {
	panic("a lane of size zero has no chunks")
}

func (f *function) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	if script.Setup.Module {
		return program.Trace{End: program.Crashed, Detail: "a function cannot run ES modules"}, nil
	}
	return f.plain(ctx, f.shell, script)
}

func (f *function) Survey(ctx context.Context) (program.Trace, error) {
	shell := f.shell
	shell.Survey = shell.Prelude != ""
	return f.plain(ctx, shell, batch.Empty)
}

func (f *function) plain(ctx context.Context, shell harness.Shell, script runners.Script) (program.Trace, error) {
	if err := f.abandoned.excess(); err != nil {
		return program.Trace{}, err
	}
	patience := callPatience
	if script.Source == batch.Empty.Source {
		patience = batch.ReplayPatience
	}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	stream, returned := harness.NewStream(), make(chan struct{})
	defer stream.End(nil)
	go f.call(ctx, shell.Plain(script), stream, returned)
	go f.abandoned.watch(stream, returned)
	return stream.Plain(ctx, script, patience)
}

func (f *function) call(ctx context.Context, file string, stream *harness.Stream, returned chan<- struct{}) {
	crash := func(detail string) { stream.End(batch.Failure{End: program.Crashed, Detail: detail}) }
	defer close(returned)
	defer func() {
		if cause := recover(); cause != nil {
			crash(fmt.Sprint("panic: ", cause))
		}
		crash("the function ended its goroutine, as t.Fatal does") // unless the stream has ended
	}()
	output, err := f.run(ctx, file)
	_, _ = io.WriteString(stream, output) // the reader may have given up
	if err != nil {
		stream.End(harness.Quit{Status: 1, Said: err.Error()})
	}
	stream.End(nil)
}
