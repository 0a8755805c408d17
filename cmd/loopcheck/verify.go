package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/text"
)

type verifyCommand struct {
	programFlags
	Output string `arg:"" help:"A file with what the program printed, one line to a line."`
}

func (verifyCommand) Help() string {
	return `The output is judged by the standards alone. If a known deviation would
explain it, that is named, and the exit status is still 1.

Example:

	node puzzle.js | loopcheck verify --host node puzzle.js -`
}

func (c verifyCommand) Run() error {
	if c.File == "-" && c.Output == "-" {
		return errors.New("only one of the program and the output can be standard input")
	}
	file, host, err := c.read()
	if err != nil {
		return err
	}
	output, err := readText(c.Output)
	if err != nil {
		return err
	}
	p := file.Program
	trace, j, err := judgeSaved(p, host, output)
	switch {
	case err != nil:
		return err
	case j.Verdict == oracle.Undecided:
		return errors.New("undecided: " + j.Doubt)
	case j.Verdict == oracle.Conforms:
		return printLines([]string{"legal (by order alone: an output has no times, so early timers were not checked)"})
	}
	report := describeViolation(p, host, trace.Lines, j.Violation)
	if lenient, err := oracle.Judge(p, host, trace, program.AllDeviations); err == nil && lenient.Verdict == oracle.Deviates {
		for d := range lenient.Deviations.Each() {
			report = append(report, fmt.Sprintf("It fits the deviation %v. %s", d, oracle.Describe(d).Summary))
		}
	}
	for i, line := range report {
		report[i] = text.Plain(line)
	}
	return cmp.Or(printLines(report), errViolation)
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
