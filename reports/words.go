package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
)

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// headline is the one sentence to read.
func (r Report) headline() string {
	words := r.verdict()
	switch {
	case len(r.Gaps) > 0:
		words += ", but the results are incomplete"
	case r.Partial:
		words += " before the run was cut short"
	}
	switch {
	case len(r.Seeds) > 0:
		words += fmt.Sprintf(" (%d seeds)", len(r.Seeds))
	case slices.ContainsFunc(r.Engines, func(e result.Engine) bool { return len(e.Coverage.Steps) > 0 }):
		words += fmt.Sprintf(" (seed %d)", r.Seed)
	}
	return words + "."
}

func (r Report) verdict() string {
	if r.History == nil {
		if fresh := slices.DeleteFunc(r.entries(), func(e entry) bool { return e.Known }); len(fresh) > 0 {
			return plural(len(fresh), "finding")
		}
		return "Nothing unexpected"
	}
	counts := map[history.Status]int{}
	for _, c := range r.History.Changes {
		if !c.Known || c.Status == history.Fixed {
			counts[c.Status]++
		}
	}
	var parts []string
	if !r.Failed() {
		parts = append(parts, "Nothing new")
	}
	for _, status := range history.Statuses {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", statusWords(status)))
		}
	}
	return strings.Join(parts, ", ")
}

func statusWords(status history.Status) string {
	switch status {
	case history.Back:
		return "back again"
	case history.Open:
		return "still open"
	case history.New, history.Fixed, history.Unconfirmed:
	}
	return string(status)
}

// A lead is one line of what a report begins with.
type lead struct {
	Label, Text string
	Tone        tone
	// Anchor is the place of its finding on the dashboard, if it has one there.
	Anchor string
}

// A tone is a class of the dashboard's style sheet.
type tone string

const (
	bad   tone = "bad"
	good  tone = "good"
	warn  tone = "warn"
	quiet tone = "quiet"
)

// leads returns what has changed, then what is missing, then what is as it was.
func (r Report) leads() []lead {
	var news, rest []lead
	if r.History != nil {
		for _, c := range r.History.Changes {
			switch {
			case c.Alarming() || c.Status == history.Fixed:
				news = append(news, leadOf(c))
			case !c.Known:
				rest = append(rest, leadOf(c))
			}
		}
		for _, u := range r.History.Upgrades {
			news = append(news, lead{Label: "version", Tone: warn, Text: fmt.Sprintf("%s changed from %s to %s", u.Engine, u.From, u.To)})
		}
		for _, name := range r.History.Absent {
			news = append(news, lead{Label: "absent", Tone: warn, Text: name + " has no results, so its findings stand as they were"})
		}
		if r.History.Night == 1 {
			rest = append(rest, lead{Label: "note", Tone: quiet, Text: "this is the first night of the history"})
		}
	}
	for _, gap := range r.Gaps {
		news = append(news, lead{Label: "incomplete", Tone: warn, Text: gap})
	}
	for _, note := range r.Notes {
		rest = append(rest, lead{Label: "note", Tone: quiet, Text: note})
	}
	return append(news, rest...)
}

func leadOf(c history.Change) lead {
	l := lead{Label: statusWords(c.Status), Tone: quiet, Text: c.ID + " on " + c.Engine}
	since := ", first seen " + c.Since.UTC().Format(time.DateOnly)
	switch c.Status {
	case history.New:
		l.Tone, l.Anchor, l.Text = bad, anchor(c.Engine, c.ID), l.Text+". "+c.Summary
	case history.Back:
		l.Tone, l.Anchor, l.Text = bad, anchor(c.Engine, c.ID), l.Text+since+". "+c.Summary
	case history.Fixed:
		l.Tone, l.Text = good, l.Text+since+". Its replay now passes."
	case history.Open:
		l.Anchor, l.Text = anchor(c.Engine, c.ID), l.Text+since
	case history.Unconfirmed:
		l.Text += since + ". It did not show, but it takes a complete run of check --history, with a replay that passes, to close it."
	}
	return l
}

// notes says what the tables leave out about an engine.
func notes(e result.Engine, hasMatrix bool) (notes []string) {
	if e.Unsupported != 0 && !hasMatrix {
		notes = append(notes, "unsupported: "+strings.ReplaceAll(e.Unsupported.String(), ",", ", "))
	}
	for _, d := range slices.Sorted(maps.Keys(e.Deviations)) {
		notes = append(notes, fmt.Sprintf("deviation %v in %s. %s", d, plural(e.Deviations[d], "program"), oracle.Describe(d).Summary))
	}
	for _, f := range e.Findings {
		if f.Known {
			notes = append(notes, fmt.Sprintf("known finding %s in %s", f.ID(), plural(f.Programs, "program")))
		}
	}
	notes = append(notes, caveats(e)...)
	if met, pairs := e.Coverage.Pairs(); pairs > 0 {
		missed, never := e.Coverage.Missed(), ""
		if len(missed) > 0 && len(missed) <= 12 {
			never = "; never reached: " + strings.Join(missed, ", ")
		}
		notes = append(notes, fmt.Sprintf("covered %d of the oracle's %d steps and %d of %d pairs%s",
			len(e.Coverage.Steps)-len(missed), len(e.Coverage.Steps), met, pairs, never))
	}
	return notes
}

// caveats says what a run on an engine could not check.
func caveats(e result.Engine) (caveats []string) {
	add := func(applies bool, caveat string) {
		if applies {
			caveats = append(caveats, caveat)
		}
	}
	add(e.Untimed, "gave no clock, so early timers were not checked")
	add(e.Restarts > 0, plural(e.Restarts, "restart")+" after a failure that no single program repeated")
	add(e.Undecided > 0, plural(e.Undecided, "program")+" could not be judged, which is no pass")
	add(e.Unexamined > 0, "time ran out with "+plural(e.Unexamined, "violation")+" not examined, so a longer run may find more")
	return caveats
}
