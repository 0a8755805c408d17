package engines_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/engines"
	"github.com/loopcheck/loopcheck/runners/enginetest"
	"github.com/loopcheck/loopcheck/runners/process"
)

func writeScript(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
}

func expectBroken(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, runners.ErrBroken) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a broken engine and %q", err, words)
	}
}

// breakages are what a command does after the script, with the words of its error.
var breakages = map[string]string{
	"echo own words >&2; exit 1":    "own words",
	"echo own words >&2; sleep 600": "own words",
	"no-such-engine":                "no-such-engine",
}

func TestAnEngineThatIsBrokenFromTheStart(t *testing.T) {
	t.Parallel()
	enginetest.Open(t, "node")
	for breakage, words := range breakages {
		t.Run(breakage, func(t *testing.T) {
			t.Parallel()
			_, err := process.Exec(t.Context(), "node {}; "+breakage, program.Node, runners.Options{})
			expectBroken(t, err, words)
		})
	}
}

func TestAnEngineThatBreaksLater(t *testing.T) {
	t.Parallel()
	for breakage, words := range breakages {
		t.Run(breakage, func(t *testing.T) {
			t.Parallel()
			flag := filepath.Join(enginetest.TempDir(t), "broken")
			runner := execNode(t, fmt.Sprintf("node {}; if [ -e '%s' ]; then %s; fi", flag, breakage), program.Web)
			writeScript(t, flag, "")
			_, err := runner.Replay(t.Context(), runners.Script{Source: "console.log(1);"})
			expectBroken(t, err, words)
			_, err = runner.Run(t.Context(), []runners.Script{{Source: "console.log(1);"}})
			expectBroken(t, err, words)
		})
	}
}

func TestAnEngineWhoseBinaryGoes(t *testing.T) {
	enginetest.Open(t, "node")
	path := filepath.Join(t.TempDir(), "engine")
	writeScript(t, path, `exec node "$@"`)
	runner := enginetest.OpenWith(t, "node", runners.Options{Path: path, Isolate: true})
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	_, err := runner.Run(t.Context(), []runners.Script{{Source: "console.log(1);"}})
	expectBroken(t, err, path)
}

func TestATransformerHasLimits(t *testing.T) {
	t.Parallel()
	for line, words := range map[string]string{"yes": "printed more than", "sleep 600": "did not end"} {
		if _, err := enginetest.Try(t, "goja", runners.Options{Transform: line}); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s gave %v", line, err)
		}
	}
}

func TestOpeningEndsWithItsContext(t *testing.T) {
	for _, name := range []string{"goja", "goja-nodejs", "node", "chrome"} {
		enginetest.Open(t, name)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		_, err := engines.Open(ctx, name, runners.Options{Prelude: "for (;;);"})
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestNoChildOutlivesACancelledCall(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	// timeout leaves the group of its shell.
	sleep := fmt.Sprintf("600.%d", os.Getpid())
	sleepers := func() []int { return enginetest.Processes("sleep\x00" + sleep) }
	go func() {
		defer cancel()
		for len(sleepers()) < 2 && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	_, err := process.Exec(ctx, "timeout 60 sleep "+sleep+"; : {}", program.Web, runners.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	for try := 0; len(sleepers()) > 0; try++ {
		if try == 500 {
			t.Fatalf("processes are left: %v", sleepers())
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestChromeIsTheFirstBuildThatStarts(t *testing.T) {
	enginetest.Open(t, "chrome")
	names := []string{"chromium-headless-shell", "chrome-headless-shell", "headless-shell", "google-chrome", "chromium"}
	installed := slices.IndexFunc(names, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
	if installed < 0 {
		t.Skip("Chrome is not on PATH")
	}
	working, _ := exec.LookPath(names[installed])
	dir := t.TempDir()
	writeScript(t, filepath.Join(dir, names[0]), "echo 'No usable sandbox!' >&2; exit 1")
	writeScript(t, filepath.Join(dir, names[1]), `exec '`+working+`' "$@"`)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("LOOPCHECK_CHROME", "")
	enginetest.Open(t, "chrome")
	_, err := enginetest.Try(t, "chrome", runners.Options{Path: filepath.Join(dir, names[0])})
	expectBroken(t, err, "No usable sandbox!")
}
