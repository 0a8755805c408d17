package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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
