// Package text writes a finding as plain text, fit for a terminal, a test's log or a bug report.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/loopcheck/loopcheck/reports/result"
)

// context is the number of lines shown on each side of where two outputs part.
const context = 8

// Plain escapes whatever in one line could act on a terminal.
func Plain(line string) string {
	var plain strings.Builder
	for _, r := range line {
		if unicode.IsGraphic(r) {
			plain.WriteRune(r)
		} else {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return plain.String()
}

// Finding describes one finding of an engine.
func Finding(engine result.Engine, f result.Finding) string {
	var out strings.Builder
	say := func(format string, args ...any) { out.WriteString(Plain(fmt.Sprintf(format, args...)) + "\n") }
	indented := func(text string) {
		for line := range strings.Lines(text) {
			say("    %s", strings.TrimRight(strings.ReplaceAll(line, "\t", "  "), " \n"))
		}
		say("")
	}
	known := ""
	if f.Known {
		known = " (known)"
	}
	say("%s on %s%s", f.ID(), strings.TrimSpace(engine.Name+" "+engine.Version), known)
	say("  %s", f.Summary)
	say("  Rule: %s", f.Statement)
	say("        %s", f.Link)
	say("")
	indented(f.Source)
	indented(sideBySide(f))
	if f.Detail != "" {
		indented(strings.Join(firstOf(strings.Split(f.Detail, "\n"), context), "\n"))
	}
	if len(f.Allowed) > 1 {
		say("  Allowed as line %d: %s", f.Legal+1, strings.Join(firstOf(f.Allowed, context), " | "))
	}
	if frequency := Frequency(f); frequency != "" {
		say("  %s", frequency)
	}
	if len(f.Variants) > 0 {
		var ids []string
		for _, variant := range f.Variants {
			ids = append(ids, variant.ID())
		}
		say("  Also shows as: %s", strings.Join(ids, ", "))
	}
	say("  Repeat: %s", f.Command)
	return out.String()
}

// Frequency says how reliably a finding shows, unless it always does.
func Frequency(f result.Finding) string {
	switch {
	case f.Tries == 0:
		return "The run ended before this could be repeated or fully shrunk."
	case f.Repeats == 0:
		return fmt.Sprintf("This was seen once, and did not repeat in %d more runs.", f.Tries)
	case f.Race():
		return fmt.Sprintf("This is a race: it showed in %d of %d runs.", f.Repeats, f.Tries)
	case !f.Standalone:
		return "This showed among other programs, but not as a plain script in a fresh engine."
	}
	return ""
}

func firstOf(lines []string, n int) []string {
	if len(lines) > n {
		return append(lines[:n:n], "...")
	}
	return lines
}

func sideBySide(f result.Finding) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 3, ' ', 0)
	row := func(expected, observed, mark string) { _, _ = fmt.Fprintf(w, "%s\t%s\t%s\n", expected, observed, mark) }
	cell := func(lines []string, i int) string {
		if i >= len(lines) {
			return ""
		}
		if runes := []rune(lines[i]); len(runes) > 60 {
			return Plain(string(runes[:60])) + "..."
		}
		return Plain(lines[i])
	}
	row("expected", "observed", "")
	row("--------", "--------", "")
	first, length := max(0, f.Legal-context), max(len(f.Expected), len(f.Observed))
	if first > 0 {
		row("...", "...", "")
	}
	for i := first; i < min(length, f.Legal+context); i++ {
		mark := ""
		if i == f.Legal {
			mark = "<-"
		}
		row(cell(f.Expected, i), cell(f.Observed, i), mark)
	}
	if length > f.Legal+context {
		row("...", "...", "")
	}
	_ = w.Flush() // a Builder cannot fail
	return out.String()
}
