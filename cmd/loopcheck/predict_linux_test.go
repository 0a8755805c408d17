package main

import (
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestASignalEndsPredictAndVerify(t *testing.T) {
	for signal, args := range map[syscall.Signal][]string{
		syscall.SIGINT:  {"predict", "-"},
		syscall.SIGTERM: {"verify", "-", "/dev/null"},
	} {
		var said strings.Builder
		command := exec.Command("loopcheck", args...)
		command.Stderr = &said
		input, err := command.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		// This is more than a pipe holds, so the command is at work by the time that it is written.
		if _, err := io.WriteString(input, strings.Repeat(" ", 200_000)+"for (let i = 0; ; i++);"); err != nil {
			t.Fatal(err)
		}
		if err := command.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = input.Close()
		_ = command.Wait() // the status is checked below
		if command.ProcessState.ExitCode() != 2 || said.String() != "loopcheck: interrupted\n" {
			t.Errorf("%s: %v: %s", args[0], command.ProcessState, &said)
		}
	}
}
