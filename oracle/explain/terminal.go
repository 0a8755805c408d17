package explain

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/loopcheck/loopcheck/reports/text"
)

// Each step repeats the last few lines of output, and cuts long lines short.
const recentLines, lineWidth = 8, 100

// WriteText writes the run as plain text, in which a step shows only the columns that are not empty.
func (r *Run) WriteText(w io.Writer) error {
	t := terminal{Run: r, out: bufio.NewWriter(w)}
	for line := range strings.Lines(r.Source) {
		t.source = append(t.source, clip(strings.TrimSpace(line)))
	}
	for i, s := range r.Steps {
		t.step(i, s)
	}
	return t.out.Flush()
}

type terminal struct {
	*Run
	out    *bufio.Writer
	source []string
}

func (t terminal) say(format string, args ...any) {
	_, _ = t.out.WriteString(text.Plain(fmt.Sprintf(format, args...)) + "\n") // Flush reports any error
}

func (t terminal) step(i int, s Step) {
	if i > 0 {
		t.say("")
	}
	t.say("%d. %s", i+1, s.Why)
	if s.Choice != "" {
		t.say("   %s", s.Choice)
	}
	if t.Parting != nil && t.Parting.Step == i {
		t.say(">> %s", t.Parting.Summary)
	}
	if i > 0 && s.Now != t.Steps[i-1].Now {
		t.row("Time", fmt.Sprint(s.Now, " ms"))
	}
	if s.Line > 0 && s.Line <= len(t.source) {
		t.row(fmt.Sprint("Line ", s.Line), t.source[s.Line-1])
	}
	for n, column := range s.Columns {
		t.row(t.Headings[n], t.cells(column)...)
	}
	var recent []string
	if s.Printed > recentLines {
		recent = append(recent, fmt.Sprintf("(%d earlier)", s.Printed-recentLines))
	}
	for _, line := range t.Lines[max(0, s.Printed-recentLines):s.Printed] {
		recent = append(recent, clip(line))
	}
	if len(recent) > 0 {
		t.row("Output", strings.Join(recent, " | "))
	}
}

func (t terminal) cells(c Column) (cells []string) {
	for _, i := range c.Entries {
		cell := clip(t.Entries[i].Name)
		if detail := t.Entries[i].Detail; detail != "" {
			cell += " (" + detail + ")"
		}
		cells = append(cells, cell)
	}
	if c.More > 0 {
		cells = append(cells, fmt.Sprintf("and %d more", c.More))
	}
	return cells
}

func (t terminal) row(heading string, cells ...string) {
	for _, cell := range cells {
		t.say("   %-20s %s", heading, cell)
		heading = ""
	}
}

func clip(line string) string {
	if short := fmt.Sprintf("%.*s", lineWidth, line); len(short) < len(line) {
		return short + "..."
	}
	return line
}
