//go:build unix

package child

import (
	"os/exec"
	"strings"
	"syscall"
)

// Detach gives cmd a process group, which the end of its context kills.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = attributes()
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = pipeDelay
}

// sweep kills what is left of the group of a process that has just ended.
func sweep(cmd *exec.Cmd) { _ = cmd.Cancel() }

// Shell returns the arguments that run a command line, with file in place of {}.
func Shell(line, file string) []string {
	if file != "" {
		line = strings.NewReplacer(`"{}"`, `"$1"`, `'{}'`, `"$1"`, `{}`, `"$1"`).Replace(line)
	}
	return []string{"/bin/sh", "-c", line, "sh", file}
}
