package function_test

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
	"github.com/loopcheck/loopcheck/runners/function"
)

func openEngine(t *testing.T, engine function.Engine) runners.Runner {
	t.Helper()
	runner, err := function.Open(t.Context(), engine, runners.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = runner.Close() })
	return runner
}

func TestNodeBehindAFunction(t *testing.T) {
	enginetest.Open(t, "node")
	runner := openEngine(t, function.Engine{Host: program.Node, Run: func(ctx context.Context, script string) (string, error) {
		node := exec.CommandContext(ctx, "node")
		node.Stdin = strings.NewReader(script)
		output, err := node.Output()
		return string(output), err
	}})
	traces := enginetest.Run(t, runner,
		"process.on('uncaughtException', (e) => console.log(e)); throw 'heard';",
		"setTimeout(console.log, 1, 'never'); console.log('last'); throw 1;")
	enginetest.Expect(t, traces[0], program.Idle, "heard")
	enginetest.Expect(t, traces[1], program.Idle, "last")
	if traces[0].Status != 0 || traces[1].Status != 1 {
		t.Errorf("the statuses are %d and %d", traces[0].Status, traces[1].Status)
	}
}

// hanging is an engine that waits for until on a script that prints "hang".
func hanging(until func(context.Context) <-chan struct{}) function.Engine {
	return function.Engine{Run: func(ctx context.Context, script string) (string, error) {
		if strings.HasSuffix(script, "'hang');") {
			<-until(ctx)
			return "", nil
		}
		return withoutTimers(script)
	}}
}

var hangs = slices.Repeat([]runners.Script{{Source: "console.log('hang');"}}, 700)

func TestCallsThatAreGivenUpAreCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		traces, err := openEngine(t, hanging(context.Context.Done)).Run(t.Context(), hangs)
		if err != nil {
			t.Fatal(err)
		}
		enginetest.Expect(t, traces[len(traces)-1], program.Hung)
	})
}

func TestCallsThatGoOnAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := openEngine(t, hanging(func(context.Context) <-chan struct{} { return t.Context().Done() }))
		_, err := runner.Run(t.Context(), hangs)
		if err == nil { // on many cores all have started before any is given up
			_, err = runner.Run(t.Context(), hangs)
		}
		if !errors.Is(err, runners.ErrAbandoned) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAFunctionThatNeverReturnsIsBroken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := function.Open(t.Context(), function.Engine{Run: func(ctx context.Context, _ string) (string, error) {
			<-ctx.Done()
			return "", nil
		}}, runners.Options{})
		if !errors.Is(err, runners.ErrBroken) {
			t.Errorf("got %v", err)
		}
	})
}
