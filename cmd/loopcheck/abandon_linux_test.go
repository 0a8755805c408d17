package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/runners/enginetest"
)

// interrupt starts a command, signals it once it is ready, and checks that it leaves nothing
// in its folder for temporary files. The limits only keep a failure from hanging the test.
func interrupt(t *testing.T, signal os.Signal, temp string, command *exec.Cmd, ready func() bool) {
	t.Helper()
	var complaint strings.Builder
	command.Env, command.Stderr = append(command.Environ(), "TMPDIR="+temp), &complaint
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(2*time.Minute, func() { _ = command.Process.Kill() }).Stop()
	defer func() { _ = command.Process.Kill() }() // for a test that fails before the signal
	eventually(t, "the command is under way", ready)
	if err := command.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	err := command.Wait()
	if command.ProcessState.ExitCode() != 2 || !strings.Contains(complaint.String(), "interrupted") {
		t.Errorf("%v\n%s", err, &complaint)
	}
	left, _ := filepath.Glob(filepath.Join(temp, "*"))
	if len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
	eventually(t, "its children are gone", func() bool { return len(enginetest.Processes(temp)) == 0 })
}

func TestASignalEndsACommandThatWaitsForInput(t *testing.T) {
	for _, name := range []string{"explain", "report"} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		reading := func() bool {
			writer, err := os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
			t.Cleanup(func() { _ = writer.Close() })
			return err == nil
		}
		interrupt(t, syscall.SIGTERM, enginetest.TempDir(t), exec.Command("loopcheck", name, pipe), reading)
	}
}

func TestASignalEndsMiningWithASpinningPrelude(t *testing.T) {
	enginetest.Open(t, "node")
	temp, dir := enginetest.TempDir(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "spin.js"), []byte("for (;;);"), 0o666); err != nil {
		t.Fatal(err)
	}
	mine := exec.Command("loopcheck", "corpus", "mine", "--engine", "node", "--prelude", "spin.js")
	mine.Dir = dir
	interrupt(t, syscall.SIGINT, temp, mine, func() bool { return len(enginetest.Processes(temp)) > 0 })
}

func TestASignalEndsTheBuildOfThePlayground(t *testing.T) {
	temp, site := enginetest.TempDir(t), t.TempDir()
	build := exec.Command("loopcheck", "corpus", "site", site, "--dir", released+"puzzles")
	build.Env = append(os.Environ(), "GOCACHE="+t.TempDir()) // so that there is something to compile
	compiling := func() bool { return len(enginetest.Processes("/compile\x00-o\x00"+temp)) > 0 }
	interrupt(t, syscall.SIGTERM, temp, build, compiling)
	if _, err := os.Stat(filepath.Join(site, "index.html")); err != nil {
		t.Error(err)
	}
}
