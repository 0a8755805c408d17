package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

type verifyCommand struct {
	programFlags
	Output string `arg:"" help:"A file with the lines that the program printed."`
}

func (verifyCommand) Help() string {
	return `The output is judged by the standards alone. If a known deviation would
explain it, that is named, and the exit status is still 1.

Example:

	node puzzle.js | loopcheck verify --host node puzzle.js -`
}

func (c verifyCommand) Run() error {
	return untilSignal(0, func(context.Context) error { return c.verify() })
}

func (c verifyCommand) verify() error {
	file, host, err := c.read()
	if err != nil {
		return err
	}
	p := file.Program
	lines, v, err := readObserved(c.Output, p, host)
	if err != nil {
		return err
	} else if v == nil {
		return printPlain("legal (by order alone: an output has no times, so early timers were not checked)")
	}
	report := describeViolation(p, host, lines, v)
	if lenient, err := oracle.Judge(p, host, program.Trace{Lines: lines}, program.AllDeviations); err == nil && lenient.Verdict == oracle.Deviates {
		for d := range (lenient.Deviations &^ program.NodeVersions).Each() {
			report = append(report, fmt.Sprintf("It fits the deviation %v. %s", d, oracle.Describe(d).Summary))
		}
	}
	return cmp.Or(printPlain(report...), errViolation)
}

func describeViolation(p *program.Program, host program.Host, lines []string, v *oracle.Violation) []string {
	const end = "the end of the output"
	seen := end
	if v.Legal < len(lines) {
		seen = strconv.Quote(lines[v.Legal])
	}
	next, mayEnd := oracle.Allowed(p, host, lines[:v.Legal], 0)
	for i, line := range next {
		next[i] = strconv.Quote(line)
	}
	if mayEnd {
		next = append(next, end)
	}
	return []string{
		fmt.Sprintf("illegal (%s): %s", v.Rule, v.Summary),
		"  Rule:    " + v.Rule.Statement(),
		"           " + v.Rule.Link(),
		fmt.Sprintf("  Legal:   the first %d of %d lines", v.Legal, len(lines)),
		"  Seen:    " + seen,
		"  Allowed: " + strings.Join(next, " or "),
	}
}
