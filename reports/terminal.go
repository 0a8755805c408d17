package reports

import (
	"io"
	"strings"

	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
)

// Terminal writes what has changed, the tables, and each finding that fails the report.
func (r Report) Terminal(w io.Writer) error {
	return r.TerminalAfter(w, func(string, result.Finding) bool { return false })
}

// TerminalAfter is like Terminal, but leaves out the findings that have been shown as they were found.
func (r Report) TerminalAfter(w io.Writer, shown func(engine string, f result.Finding) bool) error {
	var out strings.Builder
	for _, l := range r.leads() {
		out.WriteString(text.Plain(l.Label+": "+l.Text) + "\n")
	}
	if out.Len() > 0 {
		out.WriteString("\n")
	}
	tables := []table{summary(r.Run)}
	if len(r.Engines) > 1 {
		tables = append(tables, matrix(r.Run))
	}
	for _, t := range tables {
		if err := t.write(&out, text.Plain); err != nil {
			return err
		}
	}
	for _, engine := range r.Engines {
		for _, note := range notes(engine, len(r.Engines) > 1) {
			out.WriteString(text.Plain(engine.Name+": "+note) + "\n")
		}
	}
	for _, e := range r.entries() {
		if e.Alarming() && !shown(e.Engine.Name, e.Finding) {
			out.WriteString("\n" + text.Finding(e.Engine, e.Finding))
		}
	}
	_, err := io.WriteString(w, out.String()+"\n"+r.headline()+"\n")
	return err
}
