package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// How many lines of a program that is not run to its end are shown, and how many orders are listed.
const unfinishedLines, maxOrders = 50, 1000

type predictCommand struct {
	programFlags
	All bool `help:"List every legal output, with an empty line between them."`
}

func (predictCommand) Help() string {
	return `Standard output is the program's lines and nothing else. If several orders are
legal, this is the one in which code takes no time and the earliest deadline goes first.

Examples:

	loopcheck predict puzzle.js
	loopcheck predict --all race.js
	loopcheck predict --click button page.js`
}

func (c predictCommand) Run() error {
	return untilSignal(0, func(context.Context) error { return c.predict() })
}

func (c predictCommand) predict() error {
	file, host, err := c.read()
	if err != nil {
		return err
	}
	p := file.Program
	predicted, err := oracle.Survey(p, host)
	if oracle.IsUnfinished(err) {
		return cmp.Or(printLines(predicted.Lines[:min(unfinishedLines, len(predicted.Lines))]), err)
	} else if err != nil {
		return err
	}
	if c.All {
		err = printOrders(p, host)
	} else if err = printLines(predicted.Lines); predicted.Ambiguous {
		remark("note: more than one order is legal, and this is the likeliest; --all lists them")
	}
	if predicted.Uncaught() {
		remark("note: the program leaves an exception uncaught or a rejection unhandled, which prints no line here")
	}
	if !predicted.Portable {
		remark("note: the program prints or branches on the clock or a timer's id, so engines may differ, and any other output is undecided")
	}
	return err
}

func printOrders(p *program.Program, host program.Host) error {
	outputs, complete, err := oracle.Enumerate(p, host, maxOrders)
	for i, lines := range outputs {
		if i > 0 {
			lines = append([]string{""}, lines...)
		}
		if err := printLines(lines); err != nil {
			return err
		}
	}
	switch {
	case err != nil:
		return fmt.Errorf("in another legal order: %w", err)
	case !complete:
		remark("note: these are the first %d legal orders, and there may be more", len(outputs))
	case len(outputs) > 1:
		remark("note: %d orders are legal, and the first is the likeliest", len(outputs))
	}
	return nil
}
