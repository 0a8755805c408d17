package reports

import (
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"

	"github.com/loopcheck/loopcheck/reports/text"
)

// maxMarkdown leaves room for a last line under the 1 MiB that GitHub takes as a job summary.
const maxMarkdown = 1<<20 - 1<<10

// markdown writes blocks in order of importance, and leaves out those that do not fit.
func (r Report) markdown(w io.Writer) error {
	blocks := []string{"## loopcheck: " + r.headline() + "\n\n"}
	for _, l := range r.pageLeads() {
		blocks = append(blocks, fmt.Sprintf("- **%s:** %s\n", l.Label, inline(l.Text)))
	}
	totals, err := markdownTable(summary(r.Run))
	if err != nil {
		return err
	}
	byFeature, err := markdownTable(matrix(r.Run))
	if err != nil {
		return err
	}
	blocks = append(blocks, "\n"+totals+"\n")
	for _, e := range r.entries() {
		title := e.ID() + " on " + e.Engine.Name
		if label := e.Label(); label != "" {
			title += " (" + label + ")"
		}
		blocks = append(blocks, details(title, e.Alarming(), fenced(text.Finding(e.Engine, e.Finding))))
	}
	var list strings.Builder
	for _, e := range r.Engines {
		for _, note := range notes(e, true) {
			list.WriteString("- " + inline("On "+e.Name+": "+note) + "\n")
		}
	}
	blocks = append(blocks, details("Features by engine", false, byFeature))
	if list.Len() > 0 {
		blocks = append(blocks, details("Notes, deviations and coverage", false, list.String()))
	}
	_, err = io.WriteString(w, fit(blocks))
	return err
}

func fit(blocks []string) string {
	var out strings.Builder
	omitted := 0
	for _, block := range blocks {
		if out.Len()+len(block) > maxMarkdown {
			omitted++
		} else {
			out.WriteString(block)
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&out, "\nThis summary has no room for %s more. The dashboard has everything.\n", plural(omitted, "item"))
	}
	return out.String()
}

func markdownTable(t table) (string, error) {
	var out strings.Builder
	err := t.write(&out, inline, tablewriter.WithRenderer(renderer.NewMarkdown()))
	return out.String(), err
}

func details(title string, open bool, body string) string {
	tag := "<details>"
	if open {
		tag = "<details open>"
	}
	return tag + "<summary>" + html.EscapeString(text.Plain(title)) + "</summary>\n\n" + body + "\n</details>\n\n"
}

// inline escapes what GitHub would read as markup inside a line, links and formulas included.
func inline(line string) string {
	return markup.Replace(text.Plain(line))
}

var markup = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, "&#92;", "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`,
	"[", `\[`, "]", `\]`, "$", `\$`, "://", `\://`, "www.", `www\.`)

// fenced puts lines in a code block that nothing in them can close.
func fenced(lines string) string {
	longest, run := 2, 0
	for _, c := range []byte(lines) {
		if run++; c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + lines + fence + "\n"
}
