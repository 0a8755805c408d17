package child

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// Detach gives cmd a process group, which the end of its context kills.
func Detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
	if cmd.Args[0] == "cmd" {
		// The shell has quoting rules of its own.
		cmd.SysProcAttr.CmdLine = strings.Join(cmd.Args, " ")
	}
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	cmd.WaitDelay = pipeDelay
}

// sweep has nothing to go by here once the first process of a tree has ended.
func sweep(*exec.Cmd) {}

// Shell returns the arguments that run a command line, with file in place of {}.
func Shell(line, file string) []string {
	if file != "" {
		line = strings.NewReplacer(`"{}"`, `"`+file+`"`, `{}`, `"`+file+`"`).Replace(line)
	}
	return []string{"cmd", "/S", "/C", `"` + line + `"`}
}
