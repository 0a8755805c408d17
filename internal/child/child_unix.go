//go:build unix

package child

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// Detach gives cmd a process group, which the end of its context kills.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = attributes()
	cmd.Cancel = func() error {
		// Some leave the group, as timeout does. Once the process is gone, its id may be another's.
		if cmd.Process.Signal(syscall.Signal(0)) == nil {
			for _, id := range descendants(cmd.Process.Pid) {
				_ = syscall.Kill(id, syscall.SIGKILL) // it may just have ended
			}
		}
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	cmd.WaitDelay = pipeDelay
}

// descendants lists what a process has started, at any remove, where /proc tells that.
func descendants(id int) (found []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", id))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // the thread may have ended
		for field := range strings.FieldsSeq(string(text)) {
			child, err := strconv.Atoi(field)
			if err == nil {
				found = append(append(found, child), descendants(child)...)
			}
		}
	}
	return found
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
