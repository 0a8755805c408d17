// Package function runs programs on an engine that is a Go function. It links no engine.
package function

import (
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

// New returns a runner for an engine in this process. Run must run the script in a
// fresh runtime until nothing is left to do, and return what the script passed to
// console.log or print, with a line end after each call. It is called from many
// goroutines at once, unless options.Jobs is 1.
//
// An error or a panic is a crash. A call that takes over 30 seconds has hung, and its
// goroutine is abandoned. The runner also works inside a testing/synctest bubble.
func New(name string, run func(script string) (output string, err error), options runners.Options) runners.Runner {
	cores := batch.Cores(options.Jobs)
	calls := callsPerCore * cores
	if options.Jobs == 1 {
		calls = 1
	}
	info := runners.Info{Name: name, Host: program.Web, Deviations: program.UnknownEngine, BatchSize: 64, Width: cores}
	engine := function{run, harness.Shell{Host: program.Web, Prelude: options.Prelude, Embedded: true}}
	return batch.New(context.Background(), info, engine, batch.Config{Transform: options.Transform, Replays: calls})
}

// A function is an engine that gets one script for each call.
type function struct {
	run   func(string) (string, error)
	shell harness.Shell
}

func (function) Close() error { return nil }

func (function) Lane(runners.Script) batch.Lane { return batch.Lane{} }

func (function) Run(context.Context, batch.Chunk) ([]program.Trace, error) {
	panic("a lane of size zero has no chunks")
}

func (f function) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	if script.Setup.Module {
		return program.Trace{End: program.Crashed, Detail: "a function cannot run ES modules"}, nil
	}
	stream := harness.NewStream()
	defer stream.End(nil)
	go f.call(f.shell.Plain(script), stream)
	return stream.Plain(ctx, script, callPatience)
}

func (f function) call(file string, stream *harness.Stream) {
	crash := func(detail string) { stream.End(batch.Failure{End: program.Crashed, Detail: detail}) }
	defer func() {
		if cause := recover(); cause != nil {
			crash(fmt.Sprint("panic: ", cause))
		}
		crash("the function ended its goroutine, as t.Fatal does") // unless the stream has ended
	}()
	output, err := f.run(file)
	_, _ = io.WriteString(stream, output) // the reader may have given up
	if err != nil {
		crash(err.Error())
	}
	stream.End(nil)
}
