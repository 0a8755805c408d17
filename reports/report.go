// Package reports shows the results of campaigns: in a terminal, as Markdown, as JUnit XML and as a dashboard.
package reports

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"

	"github.com/loopcheck/loopcheck/internal/output"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
)

// A Report is what every form shows. As JSON it is a result.Run with more fields.
type Report struct {
	shards.Merged
	// History is nil if there is none to compare with.
	History *history.Comparison `json:"history,omitempty"`
}

// Failed reports whether a finding is not known and, given a history, is new or back again.
// So does the loss of a feature.
func (r Report) Failed() bool {
	if r.History == nil {
		return r.Run.Failed()
	}
	return len(r.History.Losses) > 0 || slices.ContainsFunc(r.History.Changes, history.Change.Alarming)
}

// Write puts summary.md, junit.xml and the dashboard, index.html, in a folder.
func (r Report) Write(dir string) error {
	if err := CheckFolder(dir); err != nil {
		return err
	}
	if err := output.MakeFolder(dir); err != nil {
		return err
	}
	explained, err := writeExplanations(dir, r.entries())
	if err != nil {
		return err
	}
	for name, render := range map[string]func(io.Writer) error{
		"summary.md": r.markdown,
		"junit.xml":  r.junit,
		"index.html": func(w io.Writer) error { return r.dashboard(w, explained) },
	} {
		var data bytes.Buffer
		if err := render(&data); err != nil {
			return err
		}
		if err := output.Replace(filepath.Join(dir, name), data.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// An entry is a finding in its place.
type entry struct {
	result.Finding
	Engine result.Engine
	// Status is empty without a history.
	Status history.Status
}

// Alarming reports whether the finding fails the report.
func (e entry) Alarming() bool { return !e.Known && e.Status != history.Open }

// Label says in a word or two how the finding stands, or is empty if there is nothing to say.
func (e entry) Label() string {
	if e.Known {
		return "known"
	}
	return statusWords(e.Status)
}

// entries returns all findings, the alarming ones first and the known ones last.
func (r Report) entries() []entry {
	statuses := map[[2]string]history.Status{}
	if r.History != nil {
		for _, c := range r.History.Changes {
			statuses[[2]string{c.Engine, c.ID}] = c.Status
		}
	}
	var alarming, open, known []entry
	for _, engine := range r.Engines {
		for _, f := range engine.Findings {
			switch e := (entry{f, engine, statuses[[2]string{engine.Name, f.ID()}]}); {
			case e.Alarming():
				alarming = append(alarming, e)
			case e.Known:
				known = append(known, e)
			default:
				open = append(open, e)
			}
		}
	}
	return slices.Concat(alarming, open, known)
}
