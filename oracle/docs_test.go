package oracle_test

import (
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
