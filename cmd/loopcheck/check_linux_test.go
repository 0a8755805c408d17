package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

func TestWithoutABrowser(t *testing.T) {
	check := exec.Command("loopcheck", "check", "--programs", "20", "--no-corpus")
	check.Env = []string{"PATH=" + t.TempDir()}
	output, err := check.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "apt-get install chromium-headless-shell") || !strings.Contains(string(output), "│ goja") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestAnInterruptLeavesResultsAndNothingElse(t *testing.T) {
	enginetest.Open(t, "chrome")
	enginetest.Open(t, "node")
	temp, saved := enginetest.TempDir(t), t.TempDir()
	var output strings.Builder
	check := exec.Command("loopcheck", "check", "--engine", "chrome", "--engine", "node", "--no-corpus", "--duration", "5m", "--json", "--out", saved)
	check.Env, check.Stdout = append(os.Environ(), "TMPDIR="+temp), &output
	if err := check.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if files, _ := shards.Read([]string{saved}); len(files) > 0 && files[0].Engines[1].Programs > 0 {
			break
		}
	}
	if len(enginetest.Processes(temp)) == 0 {
		t.Error("no engine is seen to run")
	}
	if err := check.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = check.Wait() // the status is checked below
	var run result.Run
	if err := json.Unmarshal([]byte(output.String()), &run); err != nil || !run.Partial || run.Engines[1].Programs == 0 || check.ProcessState.ExitCode() != 2 {
		t.Errorf("%v, %v\n%s", check.ProcessState, err, &output)
	}
	if left, _ := filepath.Glob(filepath.Join(temp, "*")); len(left) > 0 || len(enginetest.Processes(temp)) > 0 {
		t.Errorf("left behind: %q, and the processes %v", left, enginetest.Processes(temp))
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestASignalEndsASpinningPrelude(t *testing.T) {
	enginetest.Open(t, "node")
	temp, prelude := enginetest.TempDir(t), filepath.Join(t.TempDir(), "spin.js")
	if err := os.WriteFile(prelude, []byte("for (;;);"), 0o600); err != nil {
		t.Fatal(err)
	}
	var said strings.Builder
	check := exec.Command("loopcheck", "check", "--engine", "goja", "--engine", "node", "--prelude", prelude)
	check.Env, check.Stderr = append(os.Environ(), "TMPDIR="+temp), &said
	if err := check.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "Node runs", func() bool { return len(enginetest.Processes(temp)) > 0 })
	if err := check.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	_ = check.Wait() // the status is checked below
	if check.ProcessState.ExitCode() != 2 || said.String() != "loopcheck: interrupted\n" {
		t.Errorf("%v: %s", check.ProcessState, &said)
	}
	eventually(t, "Node is gone", func() bool { return len(enginetest.Processes(temp)) == 0 })
}

func TestNohupProtectsARun(t *testing.T) {
	saved := t.TempDir()
	check := exec.Command("nohup", "loopcheck", "check", "--engine", "goja", "--features", "promises", "--no-corpus", "--duration", "5m", "--out", saved)
	if err := check.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = check.Process.Kill() // it may have ended, which fails the test below
		_ = check.Wait()
	}()
	seconds := func() float64 {
		files, _ := shards.Read([]string{saved})
		if len(files) == 0 {
			return 0
		}
		return files[0].Engines[0].Seconds
	}
	eventually(t, "results are saved", func() bool { return seconds() > 0 })
	if err := check.Process.Signal(syscall.SIGHUP); err != nil {
		t.Fatal(err)
	}
	then := seconds()
	eventually(t, "the run has gone on", func() bool { return seconds() > then+windDown.Seconds() })
}
