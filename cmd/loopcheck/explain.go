package main

import (
	"bytes"
	"os"

	"github.com/loopcheck/loopcheck/oracle/explain"
)

type explainCommand struct {
	programFlags
	HTML string `placeholder:"OUT" help:"Write one self-contained page to this file, or with - to standard output."`
}

func (explainCommand) Help() string {
	return `Each step shows its line, the call stack, the queues, what waits in the host, the
output so far, and why it happens. The run is the one that predict prints.

Examples:

	loopcheck explain puzzle.js
	loopcheck explain puzzle.js --html puzzle.html
	loopcheck explain --click button page.js`
}

func (c explainCommand) Run() error {
	file, host, err := c.read()
	if err != nil {
		return err
	}
	in := explain.Input{Title: file.Program.Name, Source: file.Source, Host: host, Program: file.Program}
	switch c.HTML {
	case "":
		return explain.Text(os.Stdout, in)
	case "-":
		return explain.Page(os.Stdout, in)
	}
	var page bytes.Buffer // so that a refusal leaves an older page as it is
	if err := explain.Page(&page, in); err != nil {
		return err
	}
	return os.WriteFile(c.HTML, page.Bytes(), 0o666)
}
