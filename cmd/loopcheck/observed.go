package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// readObserved reads what a program is said to have printed, and returns the rule that this
// breaks, if any. Editors add and strip spaces at the ends of lines, and add empty lines at
// the end, so those count only as far as the program prints them.
func readObserved(path string, p *program.Program, host program.Host) (lines []string, v *oracle.Violation, err error) {
	output, err := readText(path)
	if err != nil {
		return nil, nil, err
	}
	lines = corpus.Lines(output)
	if v, err = judgeStrictly(p, host, lines); v == nil {
		return lines, nil, err
	}
	predicted, _ := oracle.Predict(p, host)                // judging has reported any error
	next, _ := oracle.Allowed(p, host, lines[:v.Legal], 0) // another order may print other lines
	printable := slices.Concat(predicted.Lines, next, lines[:v.Legal])
	if slices.ContainsFunc(printable, func(line string) bool { return strings.Contains(line, "\r") }) {
		return nil, nil, errors.New("undecided: the program prints a carriage return, which a file cannot tell from the end of a line")
	}
	judged := slices.Clone(lines)
	respace(lines, printable)
	if !slices.Equal(lines, judged) {
		if v, err = judgeStrictly(p, host, lines); v == nil {
			return lines, nil, err
		}
	}
	end := len(lines)
	for end > v.Legal && lines[end-1] == "" {
		end--
	}
	if end < len(lines) {
		v, err = judgeStrictly(p, host, lines[:end])
	}
	return lines[:end], v, err
}

// judgeStrictly allows no deviation but those of Node's own versions, and makes an error of an undecided verdict.
func judgeStrictly(p *program.Program, host program.Host, lines []string) (*oracle.Violation, error) {
	j, err := oracle.Judge(p, host, program.Trace{Lines: lines}, program.NodeVersions)
	switch {
	case err != nil:
		return nil, err
	case j.Verdict == oracle.Undecided:
		return nil, errors.New("undecided: " + j.Doubt)
	}
	return j.Violation, nil
}

// respace ends each line with the spaces that the program prints after it.
func respace(lines, printable []string) {
	trim := func(line string) string { return strings.TrimRight(line, " \t") }
	spaced := map[string]string{}
	for _, line := range printable {
		spaced[trim(line)] = line
	}
	for _, line := range printable {
		spaced[line] = line
	}
	for i, line := range lines {
		lines[i] = cmp.Or(spaced[line], spaced[trim(line)], trim(line))
	}
}
