//go:build unix

package process_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
	"github.com/loopcheck/loopcheck/runners/process"
)

const good = "setTimeout(console.log, 1, 'good');"

func TestCrashIsPinned(t *testing.T) {
	runner := enginetest.Open(t, "node")
	traces := enginetest.Run(t, runner, good, "console.log('last'); process.kill(process.pid, 'SIGKILL');", good)
	enginetest.Expect(t, traces[0], program.Idle, "good")
	enginetest.Expect(t, traces[1], program.Crashed, "last")
	enginetest.Expect(t, traces[2], program.Idle, "good")
	if runner.Restarts() != 0 {
		t.Error("a crash that one script repeats was counted as a restart")
	}
}

// Both replays outlast the runner's patience, but only one has no reason to.
func TestHangAndLongWait(t *testing.T) {
	t.Parallel()
	runner := enginetest.Open(t, "node")
	waited := make(chan program.Trace)
	go func() {
		trace, _ := runner.Replay(t.Context(), runners.Script{Source: "setTimeout(console.log, 10500, 'waited');"})
		waited <- trace
	}()
	stuck, err := runner.Replay(t.Context(), runners.Script{Source: "console.log('last'); new MessageChannel().port1.onmessage = () => {};"})
	if err != nil {
		t.Error(err)
	}
	enginetest.Expect(t, stuck, program.Hung, "last")
	enginetest.Expect(t, <-waited, program.Idle, "waited")
}

func TestIsolateAndCrowding(t *testing.T) {
	const pid = "console.log(process.pid);"
	for _, isolate := range []bool{false, true} {
		traces := enginetest.Run(t, enginetest.OpenWith(t, "node", runners.Options{Isolate: isolate}), pid, pid)
		if shared := slices.Equal(traces[0].Lines, traces[1].Lines); shared == isolate || traces[0].Crowded != shared {
			t.Errorf("with Isolate %t: %+v", isolate, traces)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := enginetest.Open(t, "node").Run(ctx, []runners.Script{{Source: "setTimeout(() => {}, 3600000);"}})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestExec(t *testing.T) {
	enginetest.Open(t, "node")
	node, _ := exec.LookPath("node")
	dir := filepath.Join(t.TempDir(), "with spaces")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.Symlink(node, filepath.Join(dir, "node"))); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", dir)
	for host, file := range map[program.Host]string{program.Web: "{}", program.Node: `"{}"`} {
		runner, err := process.Exec(t.Context(), "'"+dir+"/node' "+file, host, runners.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, trace := range enginetest.Run(t, runner, good, good) {
			enginetest.Expect(t, trace, program.Idle, "good")
		}
		if err := runner.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestExecRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"node":                   "needs {}",
		"./no-such-engine {}":    "no-such-engine",
		"true {}":                "without running the script",
		"echo own words; : {}":   "own words",
		"expr 1 / 0 || false {}": "division by zero",
	} {
		if _, err := process.Exec(t.Context(), line, program.Web, runners.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", line, err)
		}
	}
}
