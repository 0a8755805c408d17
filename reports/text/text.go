// Package text writes a finding as plain text, fit for a terminal, a test's log or a bug report.
package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/loopcheck/loopcheck/reports/result"
)

// shownLines limits a list, and each side of where two outputs part.
const shownLines = 8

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
	if f.When != "" {
		say("  %s", f.When)
	}
	say("  %s", f.Summary)
	say("  Rule: %s", f.Statement)
	say("        %s", f.Link)
	say("")
	indented(f.Source)
	indented(sideBySide(f))
	if f.Detail != "" {
		indented(strings.Join(abridged(strings.Split(f.Detail, "\n")), "\n"))
	}
	if len(f.Allowed) > 1 {
		say("  Allowed as line %d: %s", f.Legal+1, strings.Join(abridged(f.Allowed), " | "))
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

func abridged(lines []string) []string {
	if len(lines) > shownLines {
		return append(slices.Clip(lines[:shownLines]), "...")
	}
	return lines
}
