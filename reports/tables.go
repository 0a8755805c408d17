package reports

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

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
	for _, e := range run.Engines {
		t.header = append(t.header, e.Name)
	}
	for feature := range features(run.Engines...).Each() {
		row := []string{feature.String()}
		for _, e := range run.Engines {
			row = append(row, standingOf(e, feature).String())
		}
		t.rows = append(t.rows, row)
	}
	return t
}

// features returns all that were asked of the engines, or have a finding.
func features(engines ...result.Engine) (all program.Features) {
	for _, e := range engines {
		all |= e.Features | e.Unsupported
		for _, f := range e.Findings {
			all |= featureOf(f)
		}
	}
	return all
}

// featureOf gives every finding a place in the matrix, even one that names no feature.
func featureOf(f result.Finding) program.Features { return max(f.Feature, program.Sync) }

// A grade is how an engine did on one feature.
type grade string

const (
	failing     grade = "failing"
	accepted    grade = "known"
	unsupported grade = "unsupported"
	untested    grade = "untested"
	unjudged    grade = "unjudged"
	passing     grade = "ok"
)

// A standing is a grade, with the findings behind it.
type standing struct {
	Grade    grade
	Findings []result.Finding
}

func standingOf(e result.Engine, feature program.Features) standing {
	var fresh, known []result.Finding
	for _, f := range e.Findings {
		if featureOf(f).Has(feature) && f.Known {
			known = append(known, f)
		} else if featureOf(f).Has(feature) {
			fresh = append(fresh, f)
		}
	}
	switch {
	case len(fresh) > 0:
		return standing{failing, fresh}
	case len(known) > 0:
		return standing{accepted, known}
	case e.Unsupported.Has(feature):
		return standing{Grade: unsupported}
	case !e.Features.Has(feature):
		return standing{Grade: untested}
	case e.ByFeature[feature].Conforming+e.ByFeature[feature].Deviating == 0:
		return standing{Grade: unjudged}
	}
	return standing{Grade: passing}
}

// String gives the standing in a word or two.
func (s standing) String() string {
	switch s.Grade {
	case failing:
		return plural(len(s.Findings), "finding")
	case accepted:
		return fmt.Sprint(len(s.Findings), " known")
	case untested:
		return "-"
	case unjudged:
		return "no verdict"
	case unsupported, passing:
	}
	return string(s.Grade)
}
