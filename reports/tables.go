package reports

import (
	"io"
	"slices"
	"strconv"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"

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
