package text

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/loopcheck/loopcheck/reports/result"
)

// A Pair is one line of both outputs.
type Pair struct {
	// Number counts from 1.
	Number             int
	Expected, Observed string
	// Parting marks the first line that is illegal.
	Parting bool
}

// Compare returns a finding's outputs, within so many lines of where they part.
func Compare(f result.Finding, reach int) (pairs []Pair) {
	at := func(lines []string, i int) string {
		if i < len(lines) {
			return lines[i]
		}
		return ""
	}
	for i := max(0, f.Legal-reach); i < min(longerOutput(f), f.Legal+reach); i++ {
		pairs = append(pairs, Pair{i + 1, at(f.Expected, i), at(f.Observed, i), i == f.Legal})
	}
	return pairs
}

func longerOutput(f result.Finding) int { return max(len(f.Expected), len(f.Observed)) }

func sideBySide(f result.Finding) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	row := func(expected, observed, mark string) { _, _ = fmt.Fprintf(w, "%s\t%s\t%s\n", expected, observed, mark) }
	row("expected", "observed", "")
	row("--------", "--------", "")
	if f.Legal > shownLines {
		row("...", "...", "")
	}
	for _, pair := range Compare(f, shownLines) {
		mark := ""
		if pair.Parting {
			mark = "<-"
		}
		row(cell(pair.Expected), cell(pair.Observed), mark)
	}
	if longerOutput(f) > f.Legal+shownLines {
		row("...", "...", "")
	}
	_ = w.Flush() // a Builder cannot fail
	return out.String()
}

func cell(line string) string {
	const width = 60
	if runes := []rune(line); len(runes) > width {
		line = string(runes[:width]) + "..."
	}
	return Plain(line)
}
