package reports

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rendering "github.com/yuin/goldmark/renderer/html"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/history"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/shards"
	"github.com/loopcheck/loopcheck/reports/text"
)

// odd is text that each of the forms could take for its own markup.
const odd = "<img src=x></script></summary>]]> a|b \\| `c` ``` **d** _e_ [f](g) &amp; https://example.test \x1b[31m\x00\r\n```\n# h\u202e"

// oddReport has that text wherever an engine or a user can put any.
func oddReport() Report {
	f := result.Finding{Rule: "job-order", Operation: odd, Feature: program.Promises, Summary: odd, Statement: odd, Link: "javascript:void 0",
		Source: "console.log('<img src=x>');\n/*\n```\n\x1b*/\n", Observed: []string{odd}, Expected: []string{"<img src=x>"},
		Allowed: []string{odd, odd}, Detail: odd, Command: odd, Variants: []result.Finding{{Rule: odd}}}
	run := result.Run{Started: time.Unix(0, 0), Engines: []result.Engine{
		{Name: odd, Version: odd, Host: program.Web, Features: program.Sync | program.Promises, Untimed: true,
			Deviations: map[program.Deviations]int{program.NoClamp: 1}, Coverage: result.Coverage{Steps: []string{odd, odd}}, Findings: []result.Finding{f}},
		{Name: "plain", Features: program.Sync, Unsupported: program.Promises, ByFeature: map[program.Features]result.Counts{program.Sync: {Conforming: 1}}},
	}}
	return Report{shards.Merged{Run: run, Gaps: []string{odd}, Notes: []string{odd}}, &history.Comparison{
		Night: 1, Nights: []history.Night{{Run: run}}, Absent: []string{odd}, Upgrades: []history.Upgrade{{Engine: odd, From: odd, To: odd}},
		Changes: []history.Change{{Status: history.New, Engine: odd, ID: f.ID(), Summary: odd}},
	}}
}

func written(t *testing.T, r Report, name string) []byte {
	t.Helper()
	dir := t.TempDir()
	if err := r.Write(dir); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestNoFormHoldsAControlCharacter(t *testing.T) {
	var terminal bytes.Buffer
	if err := oddReport().Terminal(&terminal); err != nil {
		t.Fatal(err)
	}
	forms := map[string][]byte{"terminal": terminal.Bytes()}
	for _, name := range []string{"summary.md", "junit.xml", "index.html"} {
		forms[name] = written(t, oddReport(), name)
	}
	for name, data := range forms {
		if i := bytes.IndexFunc(data, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) || r == unicode.ReplacementChar }); i >= 0 {
			t.Errorf("%s holds %q", name, data[max(0, i-40):i+1])
		}
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	var page strings.Builder
	github := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rendering.WithUnsafe()))
	if err := github.Convert(written(t, oddReport(), "summary.md"), &page); err != nil {
		t.Fatal(err)
	}
	ours := strings.Fields("h2 ul li strong table thead tbody tr th td details summary pre code")
	for _, tag := range regexp.MustCompile(`</?(\w+)`).FindAllStringSubmatch(page.String(), -1) {
		if !slices.Contains(ours, tag[1]) {
			t.Fatalf("a %s element got into:\n%s", tag[1], &page)
		}
	}
	shown, plain := html.UnescapeString(page.String()), text.Plain(odd)
	for _, want := range []string{">" + plain + "</td>", ">" + plain + "</th>", "</strong> " + plain + "</li>", "Repeat: " + plain + "\n</code>"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in:\n%s", want, shown)
		}
	}
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	e := result.Engine{Name: "e", Findings: []result.Finding{{Rule: "huge", Source: strings.Repeat("a;\n", 1<<19)}}}
	for i := range 300 {
		e.Findings = append(e.Findings, result.Finding{Rule: "large", Operation: fmt.Sprint(i), Source: strings.Repeat("a;\n", 1000)})
	}
	var out strings.Builder
	if err := (Report{Merged: shards.Merged{Run: result.Run{Engines: []result.Engine{e}}}}).markdown(&out); err != nil {
		t.Fatal(err)
	}
	got := out.String()
	if len(got) >= 1<<20 || strings.Count(got, "<details") != strings.Count(got, "</details>") {
		t.Errorf("%d bytes, or a block cut in two", len(got))
	}
	for _, want := range []string{"301 findings", "large/0 on e", "has no room for"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q", want)
		}
	}
}

func TestJUnitHasACaseForEachEngineAndFeature(t *testing.T) {
	var all junitSuites
	if err := xml.Unmarshal(written(t, oddReport(), "junit.xml"), &all); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, suite := range all.Suites {
		for _, c := range suite.Cases {
			var one junitCounts
			one.count(c)
			got = append(got, strings.ReplaceAll(fmt.Sprint(c.Class, " ", c.Name, " ", one), text.Plain(odd), "odd"))
		}
	}
	// Tests, failures, errors and skips.
	want := []string{"odd sync {1 0 0 1}", "odd promises {1 1 0 0}", "plain sync {1 0 0 0}", "plain promises {1 0 0 1}", "results odd {1 0 1 0}"}
	if !slices.Equal(got, want) || all.junitCounts != (junitCounts{5, 1, 1, 2}) {
		t.Errorf("got %q, in all %v", got, all.junitCounts)
	}
}
