package witness

import (
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

func TestTheOracleKeepsWhatTwoLinesDependOn(t *testing.T) {
	const source = `setTimeout(() => console.log('x'));
const gate = Promise.resolve().then(() => console.log('y'));
gate.finally(() => {}).then(() => console.log('a'));
queueMicrotask(() => console.log('b'));
`
	p, err := program.Parse("", source)
	if err != nil {
		t.Fatal(err)
	}
	q := inquiry{bench: &trial.Bench{Host: program.Web}}
	q.Failure = &trial.Failure{Subject: trial.NewSubject(p, source, trial.Origin{})}
	way := q.shrinkInOracle(t.Context(), []string{"'a'", "'b'"})
	if len(way) == 0 {
		t.Fatal("nothing was taken away")
	}
	if last := way[len(way)-1].Script.Source; strings.Contains(last, "'x'") || strings.Contains(last, "'y'") {
		t.Errorf("the way ends at\n%s", last)
	}
	for _, smaller := range way {
		if !containsAll(smaller.Script.Source, []string{"'a'", "'b'"}) {
			t.Errorf("a line is lost in\n%s", smaller.Script.Source)
		}
	}
}
