package corpus_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/corpus"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/enginetest"
	"github.com/loopcheck/loopcheck/runners/faulty"
)

func all(t testing.TB) []corpus.Puzzle {
	t.Helper()
	puzzles, err := corpus.All()
	if err != nil {
		t.Fatal(err)
	}
	return puzzles
}

func answers(t testing.TB, runner runners.Runner) []properties.Answer {
	t.Helper()
	answers, err := properties.RunPuzzles(t.Context(), runner, all(t), false)
	if err != nil {
		t.Fatal(err)
	}
	return answers
}

func TestPuzzlesOnTheOracle(t *testing.T) {
	puzzles := all(t)
	if len(puzzles) < 200 {
		t.Errorf("only %d puzzles", len(puzzles))
	}
	for i, p := range puzzles {
		if err := p.Verify(puzzles[:i]); err != nil {
			t.Errorf("%s: %v", p.Name, err)
		}
		if slices.ContainsFunc(puzzles[:i], func(other corpus.Puzzle) bool { return other.Title == p.Title }) {
			t.Errorf("%s has another puzzle's title", p.Name)
		}
	}
}

func TestPuzzlesOnChromeOrNode(t *testing.T) {
	names, ran, verified := []string{"chrome", "node"}, 0, map[string]bool{}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			for _, a := range answers(t, enginetest.Open(t, name)) {
				if verified[a.Puzzle.Name] = true; a.Verdict != oracle.Conforms || !a.Puzzle.Accepts(a.Lines) {
					t.Errorf("%s %s, with %q", a.Puzzle.Name, a.Verdict, a.Lines)
				}
			}
			ran++
		})
	}
	for _, p := range all(t) {
		if ran == len(names) && !verified[p.Name] {
			t.Errorf("%s ran on neither engine", p.Name)
		}
	}
}

func faultyAnswers(t testing.TB, engine faulty.Engine) []properties.Answer {
	t.Helper()
	runner, err := engine.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := runner.Close(); err != nil {
			t.Error(err)
		}
	}()
	return answers(t, runner)
}

// These engines have only the APIs that the generator writes. A puzzle that needed
// another would be a false alarm in a campaign on any small host.
func TestPuzzlesSpareSmallHosts(t *testing.T) {
	for _, engine := range faulty.All() {
		if !engine.Legal || engine.Features != program.Sync {
			continue
		}
		for _, a := range faultyAnswers(t, engine) {
			if a.Verdict == oracle.Violates {
				t.Errorf("%s fails %s, with %q", engine.Name, a.Puzzle.Name, a.Lines)
			}
		}
	}
}

func TestEveryRuleFeatureAndTopicHasAPuzzle(t *testing.T) {
	rules, topics, features := oracle.Rules(), slices.Clone(corpus.Topics), program.Web.Features()|program.Node.Features()
	for _, p := range all(t) {
		rules = slices.DeleteFunc(rules, func(rule oracle.Rule) bool { return rule == p.Rule })
		topics = slices.DeleteFunc(topics, func(topic corpus.Topic) bool { return topic == p.Topics[0] })
		features &^= p.Features()
	}
	if len(rules)+len(topics) > 0 || features != 0 {
		t.Errorf("no puzzle has the rules %v, the topics %v, or the features [%v]", rules, topics, features)
	}
}

func TestCourseComesFirst(t *testing.T) {
	var course []string
	for i, p := range all(t) {
		if p.Course == i+1 {
			course = append(course, p.Name)
		} else if p.Course != 0 {
			t.Errorf("%s is number %d of the course, but comes at %d", p.Name, p.Course, i+1)
		}
	}
	if diff := cmp.Diff([]string{
		"run-to-completion", "executor-is-synchronous", "microtasks-before-timers", "checkpoint-after-each-task",
		"await-pauses-one-function", "promise-wrapped-delay", "fetch-answers-in-a-task", "geolocation-calls-back-in-a-task",
		"timers-split-long-work", "promises-freeze-the-page", "next-tick-and-set-immediate",
	}, course); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkFaultsCaught counts the faulty engines that the puzzles catch with no campaign.
func BenchmarkFaultsCaught(b *testing.B) {
	engines := slices.DeleteFunc(faulty.All(), func(e faulty.Engine) bool { return e.Legal })
	var caught float64
	for b.Loop() {
		caught = 0
		for _, engine := range engines {
			if slices.ContainsFunc(faultyAnswers(b, engine), func(a properties.Answer) bool { return a.Verdict == oracle.Violates }) {
				caught++
			}
		}
	}
	b.ReportMetric(caught, "caught")
	b.ReportMetric(float64(len(engines)), "faults")
}
