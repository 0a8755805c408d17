package main

import (
	"cmp"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// judgeSaved judges an output from a file. Editors add and strip spaces at the ends of
// lines, and add empty lines at the end, so those count only as far as the program prints them.
func judgeSaved(p *program.Program, host program.Host, output string) (trace program.Trace, j oracle.Judgement, err error) {
	trim := func(line string) string { return strings.TrimRight(line, " \t") }
	predicted, _ := oracle.Predict(p, host) // Judge has the same error
	printed := map[string]string{}
	for _, line := range predicted.Lines {
		printed[trim(line)] = line
	}
	for _, line := range predicted.Lines {
		printed[line] = line
	}
	for line := range strings.Lines(output) {
		line = strings.TrimSuffix(line, "\n")
		trace.Lines = append(trace.Lines, cmp.Or(printed[line], printed[trim(line)], trim(line)))
	}
	j, err = oracle.Judge(p, host, trace, 0)
	if v := j.Violation; v != nil && v.Legal < len(trace.Lines) && strings.Join(trace.Lines[v.Legal:], "") == "" {
		trace.Lines = trace.Lines[:v.Legal]
		j, err = oracle.Judge(p, host, trace, 0)
	}
	return trace, j, err
}
