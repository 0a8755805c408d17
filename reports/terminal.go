// Package reports shows the results of campaigns.
package reports

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
)

// Terminal writes a summary table, and under it each finding.
func Terminal(w io.Writer, run result.Run) error {
	var out strings.Builder
	tables := []table{summary(run)}
	if len(run.Engines) > 1 {
		tables = append(tables, matrix(run))
	}
	for _, t := range tables {
		if err := t.write(&out, text.Plain); err != nil {
			return err
		}
	}
	for _, engine := range run.Engines {
		for _, note := range notes(engine, len(run.Engines) > 1) {
			out.WriteString(text.Plain(engine.Name+": "+note) + "\n")
		}
	}
	for _, engine := range run.Engines {
		for _, f := range engine.Findings {
			if !f.Known {
				out.WriteString("\n" + text.Finding(engine, f))
			}
		}
	}
	_, err := io.WriteString(w, out.String()+"\n"+conclusion(run)+"\n")
	return err
}

// A table is a header and rows, for any renderer.
type table struct {
	header []string
	rows   [][]string
	// labels counts the columns of text. The rest hold numbers.
	labels int
}

func (t table) write(w io.Writer, escape func(string) string, options ...tablewriter.Option) error {
	alignment := slices.Repeat(tw.Alignment{tw.AlignRight}, len(t.header))
	for i := range t.labels {
		alignment[i] = tw.AlignLeft
	}
	escaped := func(row []string) (cells []string) {
		for _, cell := range row {
			cells = append(cells, escape(cell))
		}
		return cells
	}
	writer := tablewriter.NewTable(w, append(options, tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithAlignment(alignment))...)
	writer.Header(escaped(t.header))
	for _, row := range t.rows {
		if err := writer.Append(escaped(row)); err != nil {
			return err
		}
	}
	return writer.Render()
}

func summary(run result.Run) table {
	t := table{labels: 2, header: []string{"engine", "version", "programs", "conform", "deviate", "violate", "undecided", "findings", "per second"}}
	for _, e := range run.Engines {
		row := []string{e.Name, e.Version}
		for _, n := range []int{e.Programs, e.Conforming, e.Deviating, e.Violating, e.Undecided, len(e.Findings), perSecond(e)} {
			row = append(row, strconv.Itoa(n))
		}
		t.rows = append(t.rows, row)
	}
	return t
}

func perSecond(e result.Engine) int { return int(float64(e.Programs) / max(e.Seconds, 0.001)) }

// matrix has a row for each feature and a column for each engine.
func matrix(run result.Run) table {
	t := table{labels: 1 + len(run.Engines), header: []string{"feature"}}
	var features program.Features
	for _, e := range run.Engines {
		t.header, features = append(t.header, e.Name), features|e.Features|e.Unsupported
	}
	for feature := range features.Each() {
		row := []string{feature.String()}
		for _, e := range run.Engines {
			row = append(row, standing(e, feature))
		}
		t.rows = append(t.rows, row)
	}
	return t
}

// standing says in a word or two how an engine did on one feature.
func standing(e result.Engine, feature program.Features) string {
	var fresh, known int
	for _, f := range e.Findings {
		if f.Feature == feature && f.Known {
			known++
		} else if f.Feature == feature {
			fresh++
		}
	}
	switch {
	case fresh > 0:
		return plural(fresh, "finding")
	case known > 0:
		return fmt.Sprint(known, " known")
	case e.Unsupported.Has(feature):
		return "unsupported"
	case !e.Features.Has(feature):
		return "-"
	case e.ByFeature[feature].Conforming+e.ByFeature[feature].Deviating == 0:
		return "no verdict"
	}
	return "ok"
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// notes says what a table leaves out about an engine.
func notes(e result.Engine, hasMatrix bool) (notes []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	note(e.Unsupported != 0 && !hasMatrix, "unsupported: %s", strings.ReplaceAll(e.Unsupported.String(), ",", ", "))
	for _, d := range slices.Sorted(maps.Keys(e.Deviations)) {
		note(true, "deviation %v in %s. %s", d, plural(e.Deviations[d], "program"), oracle.Describe(d).Summary)
	}
	for _, f := range e.Findings {
		note(f.Known, "known finding %s in %s", f.ID(), plural(f.Programs, "program"))
	}
	note(e.Untimed, "gave no clock, so early timers were not checked")
	note(e.Restarts > 0, "%s after a failure that no single program repeated", plural(e.Restarts, "restart"))
	note(e.Undecided > 0, "%s could not be judged, which is no pass", plural(e.Undecided, "program"))
	missed := e.Coverage.Missed()
	met, pairs := e.Coverage.Pairs()
	never := ""
	if len(missed) > 0 && len(missed) <= 12 {
		never = "; never reached: " + strings.Join(missed, ", ")
	}
	note(pairs > 0, "covered %d of the oracle's %d steps and %d of %d pairs%s",
		len(e.Coverage.Steps)-len(missed), len(e.Coverage.Steps), met, pairs, never)
	return notes
}

func conclusion(run result.Run) string {
	fresh, generated := 0, false
	for _, e := range run.Engines {
		generated = generated || len(e.Coverage.Steps) > 0
		for _, f := range e.Findings {
			if !f.Known {
				fresh++
			}
		}
	}
	words := "Nothing unexpected"
	if fresh > 0 {
		words = plural(fresh, "finding")
	}
	if run.Partial {
		words += " before the run was cut short"
	}
	if generated {
		words += fmt.Sprintf(" (seed %d)", run.Seed)
	}
	return words + "."
}
