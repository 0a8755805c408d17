package oracle_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

func TestTheDocsListEveryName(t *testing.T) {
	expect := func(page string, wants ...string) {
		for _, want := range wants {
			if !strings.Contains(strings.ReplaceAll(read(t, "../docs/"+page), `\*`, "*"), want) {
				t.Errorf("docs/%s lacks %q", page, want)
			}
		}
	}
	for _, rule := range oracle.Rules() {
		expect("rules.md", "[`"+string(rule)+"`]("+rule.Link()+")", rule.Statement())
	}
	for d := range program.AllDeviations.Each() {
		expect("deviations.md", "[`"+d.String()+"`]("+oracle.Describe(d).Link+")", oracle.Describe(d).Summary)
	}
	for feature := range everything.Each() {
		expect("features.md", "`"+feature.String()+"`")
	}
}

var (
	listedFinding = regexp.MustCompile("(?s)### (.+?)\n\n```js\n(.+?)```.+?\\| \\[`([a-z-]+)`\\]\\S+ \\| (.+?) \\| (.+?) \\|\n")
	quotedLine    = regexp.MustCompile("`(.*?)`")
)

func TestTheListedFindingsAreViolations(t *testing.T) {
	page := read(t, "../docs/findings.md")
	listed := listedFinding.FindAllStringSubmatch(page, -1)
	if len(listed) == 0 || len(listed) != strings.Count(page, "\n### ") {
		t.Fatalf("could read %d findings", len(listed))
	}
	for _, finding := range listed {
		title, p, rule := finding[1], parse(t, finding[2]), oracle.Rule(finding[3])
		for cell, want := range map[string]oracle.Verdict{finding[4]: oracle.Conforms, finding[5]: oracle.Violates} {
			var trace program.Trace
			for _, line := range quotedLine.FindAllStringSubmatch(cell, -1) {
				trace.Lines = append(trace.Lines, line[1])
			}
			if strings.Contains(cell, "a crash") {
				trace.End = program.Crashed
			}
			if j, err := oracle.Judge(p, p.Host(), trace, 0); err != nil || j.Verdict != want || j.Violation != nil && j.Violation.Rule != rule {
				t.Errorf("%s: %s is judged %v, %+v, %v", title, cell, j.Verdict, j.Violation, err)
			}
		}
	}
}
