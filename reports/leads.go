package reports

import (
	"fmt"
	"time"

	"github.com/loopcheck/loopcheck/reports/history"
)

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
		for _, loss := range r.History.Losses {
			news = append(news, lead{Label: "lost", Tone: bad, Text: fmt.Sprintf("%s had %s on an earlier night, and now lacks it", loss.Engine, loss.Name)})
		}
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

// pageLeads are those of a page, whose reader does not see the command's warnings.
func (r Report) pageLeads() []lead {
	if r.History == nil || !r.History.Repeated {
		return r.leads()
	}
	stale := lead{Label: "no new run", Tone: warn, Text: fmt.Sprintf("these are the results of night %d again", r.History.Night)}
	return append([]lead{stale}, r.leads()...)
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
