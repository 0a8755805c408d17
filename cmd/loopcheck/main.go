// Loopcheck tests the order in which JavaScript engines run things, and predicts and
// explains the order of a program's output. Run "loopcheck --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/loopcheck/loopcheck/reports/text"
)

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Check   checkCommand   `cmd:"" help:"Test engines with random programs, or with your own files."`
	Gen     genCommand     `cmd:"" help:"Print random programs."`
	Predict predictCommand `cmd:"" help:"Print what a program prints, by the standards."`
	Verify  verifyCommand  `cmd:"" help:"Tell whether an output is legal for a program."`
	Explain explainCommand `cmd:"" help:"Show step by step why a program prints in the order that it does."`
	Corpus  corpusCommand  `cmd:"" help:"Learn from the puzzles, check them, and add to them."`
	Report  reportCommand  `cmd:"" help:"Merge saved results, and say what is new since earlier nights."`
}

const description = `loopcheck tests the order in which JavaScript runs things.

Exit status: 0 nothing unexpected, 1 a violation, 2 could not do the job.
A file named - is standard input.`

// errViolation ends a command that has done its job, and found something wrong.
var errViolation = errors.New("violation")

func main() {
	tuneCollector()
	os.Exit(run(os.Args[1:]))
}

// tuneCollector has it run less often, since a campaign makes much garbage and keeps little.
// The limit keeps a program that hoards memory from being given many times as much.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(1600)
		debug.SetMemoryLimit(220 << 20)
	}
}

func run(args []string) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parse(args)
	if err == nil {
		err = command.Run()
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errViolation):
		return 1
	}
	for line := range strings.Lines("loopcheck: " + err.Error()) {
		remark("%s", strings.TrimRight(line, "\r\n"))
	}
	return 2
}

// remark writes one line to standard error.
func remark(format string, args ...any) {
	fmt.Fprintln(os.Stderr, text.Plain(fmt.Sprintf(format, args...)))
}

// interruptible returns a context that Ctrl-C ends, for a command that has engines to stop.
func interruptible() (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), signals...)
}
