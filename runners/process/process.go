// Package process runs programs on engines that are commands: Node, a preset, or any
// command line that runs a script file.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/loopcheck/loopcheck/internal/child"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/batch"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// processesPerCore is more than one because a program on the real clock mostly waits.
const processesPerCore = 4

// highestStatus is the last exit status that a program can give. Those above are a
// shell's, for a command that it could not run or that a signal ended.
const highestStatus = 125

// A command is an engine that starts a process for each chunk and each replay.
type command struct {
	argv  func(file string) []string
	shell harness.Shell
	// batches says that the harness can start a script from a task that is as good as
	// the top level.
	batches bool
	apart   apart

	// startup is how long the engine took for the empty script.
	startup time.Duration

	cores int
	dir   string
	files atomic.Int64
	slots *semaphore.Weighted
}

// An apart names the features whose scripts get a process of their own: always, or
// when they ask for the real clock, which makes a sample of them.
type apart struct{ always, sampled program.Features }

// open makes a runner of engine, which is c or is built on it.
func (c *command) open(ctx context.Context, engine batch.Engine, info runners.Info, options runners.Options) (_ runners.Runner, err error) {
	if c.dir, err = os.MkdirTemp("", "loopcheck-"); err != nil {
		return nil, err
	}
	c.cores = batch.Cores(options.Jobs)
	c.shell.Host, c.shell.Prelude = info.Host, options.Prelude
	c.batches = c.batches && !options.Isolate
	c.slots = semaphore.NewWeighted(int64(processesPerCore * c.cores))
	info.BatchSize, info.Width = 32, c.cores
	if c.batches {
		info.BatchSize, info.Width = 256, 3*c.cores
	}
	if c.shell.BareTimer != "" {
		for _, part := range []string{"clearing", "coercion of the delay", "extra arguments"} {
			info.Supplied = append(info.Supplied, runners.Supply{Feature: program.Timeouts, Part: part})
		}
	}
	return batch.Open(ctx, info, engine, batch.Config{Transform: options.Transform, Replays: processesPerCore * c.cores, Independent: true})
}

func (c *command) Close() error { return child.RemoveAll(c.dir) }

func (c *command) Lane(script runners.Script) batch.Lane {
	switch {
	case !c.batches, script.Uses.Has(c.apart.always), script.RealClock && script.Uses.Has(c.apart.sampled):
		return batch.Lane{}
	case !harness.Exclusive(script):
		return batch.Lane{Size: 256, Width: 2 * c.cores, Together: true}
	case c.shell.Host == program.Node:
		return batch.Lane{Size: 16, Width: processesPerCore * c.cores}
	}
	return batch.Lane{} // a shell cannot tell when one script is over
}

func (c *command) Run(ctx context.Context, chunk batch.Chunk) ([]program.Trace, error) {
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.slots.Release(1)
	stream, stop, err := c.start(c.shell.Chunk(chunk), c.extension(), nil)
	if err != nil {
		return nil, err
	}
	defer stop()
	return stream.Chunk(ctx, chunk)
}

func (c *command) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	return c.plain(ctx, c.shell, script)
}

func (c *command) Survey(ctx context.Context) (program.Trace, error) {
	shell, start := c.shell, time.Now()
	shell.Survey = shell.Prelude != ""
	trace, err := c.plain(ctx, shell, batch.Empty)
	c.startup = time.Since(start)
	return trace, err
}

func (c *command) plain(ctx context.Context, shell harness.Shell, script runners.Script) (program.Trace, error) {
	extension := c.extension()
	if script.Setup.Module {
		extension = ".mjs"
	}
	stream, stop, err := c.start(shell.Plain(script), extension, nil)
	if err != nil {
		return program.Trace{}, err
	}
	defer stop()
	return stream.Plain(ctx, script, batch.ReplayPatience)
}

func (c *command) extension() string {
	if c.shell.Host == program.Node {
		return ".cjs"
	}
	return ".js"
}

// start runs source from a file, with any flags first.
func (c *command) start(source, extension string, input *os.File, flags ...string) (_ *harness.Stream, stop func(), err error) {
	file := filepath.Join(c.dir, "program"+strconv.FormatInt(c.files.Add(1), 10)+extension)
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		return nil, nil, err
	}
	var said child.Quote
	stream := harness.NewStream()
	stream.Startup, stream.Said = c.startup, &said
	cmd := child.Command(context.Background(), slices.Insert(c.argv(file), 1, flags...)...)
	cmd.Env = append(os.Environ(), "NO_COLOR=1")
	cmd.Stdout, cmd.Stderr = stream, &said
	if input != nil {
		cmd.Stdin = input
	}
	kill, err := child.Start(cmd, func(err error) {
		exit, exited := errors.AsType[*exec.ExitError](err)
		switch {
		case err == nil:
			stream.End(nil)
		case exited && exit.ExitCode() > 0 && exit.ExitCode() <= highestStatus:
			stream.End(harness.Quit{Status: exit.ExitCode(), Said: said.Explain(err)})
		default:
			stream.End(batch.Failure{End: program.Crashed, Detail: said.Explain(err)})
		}
	})
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", runners.ErrBroken, err)
	}
	return stream, func() {
		stream.End(nil)
		kill()
		_ = os.Remove(file) // Close removes the folder in any case
	}, nil
}
