package oracle_test

import (
	"flag"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can still change it
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func forPrograms(t *testing.T, features program.Features, property func(*rapid.T, *program.Program, program.Host)) {
	for _, host := range []program.Host{program.Web, program.Node} {
		programs := gen.Programs(host, features)
		t.Run(string(host), rapid.MakeCheck(func(t *rapid.T) { property(t, programs.Draw(t, "program"), host) }))
	}
}

var everything = program.Web.Features() | program.Node.Features()

func verdictOn(t *rapid.T, p *program.Program, host program.Host, lines []string) oracle.Verdict {
	j, err := oracle.Judge(p, host, program.Trace{Lines: lines}, program.NodeVersions)
	if err != nil {
		t.Fatal(err)
	}
	if j.Verdict == oracle.Deviates { // as some version of Node does
		return oracle.Conforms
	}
	return j.Verdict
}

func steps(t *rapid.T, p *program.Program, host program.Host) (all []oracle.Step) {
	if _, err := oracle.Observe(p, host, nil, func(s oracle.Step) bool { all = append(all, s); return true }); err != nil {
		t.Fatal(err)
	}
	return all
}

func startsJob(op oracle.Op) bool {
	return slices.Contains([]oracle.Op{step.Reaction, step.Resume, step.ResumeThrow, step.PassThrough, step.AdoptionJob, step.Microtask}, op)
}

func TestJobsAndTasksStartOnAnEmptyStack(t *testing.T) {
	forPrograms(t, program.Core|program.Language, func(t *rapid.T, p *program.Program, host program.Host) {
		for _, s := range steps(t, p, host) {
			if (startsJob(s.Op) || s.Op == step.Timeout || s.Op == step.Interval) && len(s.Stack) > 0 {
				t.Fatalf("%v starts inside %v", s.Op, s.Stack)
			}
		}
	})
}

func TestNoTaskStartsWhileMicrotasksWait(t *testing.T) {
	forPrograms(t, everything&^program.Errors, func(t *rapid.T, p *program.Program, host program.Host) {
		for _, s := range steps(t, p, host) {
			if s.Choices > 0 && s.Microtasks.Len+s.Ticks.Len > 0 {
				t.Fatalf("%v starts before %+v", s.Op, s.Microtasks)
			}
		}
	})
}

// watchedThen has each reaction that then() adds print how often it has run.
const watchedThen = `{
	const then = Promise.prototype.then;
	Promise.prototype.then = function (...handlers) {
		let runs = 0;
		const watched = handler => typeof handler !== 'function' ? handler : value => {
			console.log('reaction, run ' + ++runs);
			return handler(value);
		};
		return then.apply(this, handlers.map(watched));
	};
}`

func TestEachReactionRunsAtMostOnce(t *testing.T) {
	watcher, seen := parse(t, watchedThen), 0
	forPrograms(t, program.Core|program.Language, func(t *rapid.T, p *program.Program, host program.Host) {
		watched := *p
		watched.Body = slices.Concat(watcher.Body, p.Body)
		predicted, err := oracle.Predict(&watched, host)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range predicted.Lines {
			switch line {
			case "reaction, run 1":
				seen++
			case "reaction, run 2":
				t.Fatal("a reaction ran twice")
			}
		}
	})
	if seen == 0 {
		t.Error("no reaction was watched")
	}
}

// This also covers the reactions that a program cannot watch, such as those of await.
func TestAReactionRunsOnlyWhereOneWasAdded(t *testing.T) {
	forPrograms(t, program.Core|program.Language, func(t *rapid.T, p *program.Program, host program.Host) {
		placed, err := program.Parse("test.js", p.String()) // a generated tree has no places
		if err != nil {
			t.Fatal(err)
		}
		waiting := map[program.Pos]int{}
		for _, s := range steps(t, placed, host) {
			switch s.Op {
			case step.ThenPending, step.ThenSettled:
				waiting[s.At]++
			case step.Reaction, step.Resume, step.ResumeThrow, step.PassThrough:
				waiting[s.At]--
			}
			if waiting[s.At] < 0 {
				t.Fatalf("more reactions ran than were added at %v", s.At)
			}
		}
	})
}

func TestThePredictionIsLegal(t *testing.T) {
	forPrograms(t, everything, func(t *rapid.T, p *program.Program, host program.Host) {
		predicted, err := oracle.Predict(p, host)
		if verdict := verdictOn(t, p, host, predicted.Lines); err != nil || verdict != oracle.Conforms {
			t.Fatal(verdict, err)
		}
	})
}

func TestTheOnlyLegalTraceNeedsEveryLine(t *testing.T) {
	forPrograms(t, program.Core&^program.Intervals|program.Language, func(t *rapid.T, p *program.Program, host program.Host) {
		if oracle.Ambiguous(p, host) {
			return
		}
		predicted, _ := oracle.Predict(p, host)
		i := rapid.IntRange(0, len(predicted.Lines)-1).Draw(t, "line")
		if verdict := verdictOn(t, p, host, slices.Delete(predicted.Lines, i, i+1)); verdict == oracle.Conforms {
			t.Fatal("legal without line", i)
		}
	})
}

func TestJudgeAgreesWithEnumerate(t *testing.T) {
	forPrograms(t, everything, func(t *rapid.T, p *program.Program, host program.Host) {
		outputs, complete, err := oracle.Enumerate(p, host, 12)
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.Clone(rapid.SampledFrom(outputs).Draw(t, "output"))
		if verdict := verdictOn(t, p, host, lines); verdict != oracle.Conforms {
			t.Fatal("a listed output is", verdict)
		}
		if complete && len(lines) > 1 {
			i := rapid.IntRange(1, len(lines)-1).Draw(t, "swap")
			lines[i-1], lines[i] = lines[i], lines[i-1]
			listed := slices.ContainsFunc(outputs, func(output []string) bool { return slices.Equal(output, lines) })
			if verdict := verdictOn(t, p, host, lines); (verdict == oracle.Conforms) != listed {
				t.Fatalf("%q is %v, but listed is %v", lines, verdict, listed)
			}
		}
	})
}
