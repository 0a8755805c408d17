package main

import (
	"bytes"
	"cmp"
	"context"
	"os"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/oracle/explain"
)

type explainCommand struct {
	programFlags
	HTML     string `placeholder:"OUT" help:"Write one self-contained page to this file, or with - to standard output."`
	Observed string `placeholder:"FILE" help:"What an engine printed. The steps follow it, and mark where it leaves the legal orders."`
}

func (explainCommand) Help() string {
	return `Each step shows its line, the call stack, the queues, what waits in the host, the
output so far, and why it happens. The run is the one that predict prints, or the
legal one nearest to --observed.

Examples:

	loopcheck explain puzzle.js
	loopcheck explain puzzle.js --html puzzle.html
	loopcheck explain --click button page.js
	bun puzzle.js | loopcheck explain --host node puzzle.js --observed -`
}

func (c explainCommand) Run() error {
	return untilSignal(0, func(context.Context) error { return c.explain() })
}

func (c explainCommand) explain() error {
	if c.toFile() {
		err := cmp.Or(output.CheckNotInput(c.HTML, c.File, c.Observed), output.Explanation.Check(c.HTML))
		if err != nil {
			return err
		}
	}
	file, host, err := c.read()
	if err != nil {
		return err
	}
	in := explain.Input{Title: file.Program.Name, Source: file.Source, Host: host, Program: file.Program}
	if c.Observed != "" {
		if in.Observed, _, err = readObserved(c.Observed, file.Program, host); err != nil {
			return err
		}
	}
	run, err := explain.Record(in)
	if err != nil {
		return err
	}
	if err = cmp.Or(c.write(run), run.Endless); err == nil && run.Parting != nil {
		return errViolation
	}
	return err
}

func (c explainCommand) write(run *explain.Run) error {
	switch c.HTML {
	case "":
		return run.WriteText(os.Stdout)
	case "-":
		return run.WritePage(os.Stdout)
	}
	var page bytes.Buffer
	if err := run.WritePage(&page); err != nil {
		return err
	}
	if c.toFile() {
		return output.Replace(c.HTML, page.Bytes())
	}
	return os.WriteFile(c.HTML, page.Bytes(), 0o666)
}

// toFile reports whether the page is to be stored, and not sent to a pipe or a device such as /dev/stdout.
func (c explainCommand) toFile() bool {
	if c.HTML == "" || c.HTML == "-" {
		return false
	}
	info, err := os.Stat(c.HTML)
	return err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeCharDevice) == 0
}
