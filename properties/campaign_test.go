package properties_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/function"
)

// wrappingTry makes the deviation try-wraps: it wraps even a promise that the callback returns.
const wrappingTry = `Promise.try = function (f, ...args) { return new this(resolve => resolve(f(...args))); };`

func TestAllowAndStrict(t *testing.T) {
	e := bareGoja(wrappingTry)
	e.Features, e.Programs = program.PromiseTry, 60
	if got := check(t, e); got.Failed() || got.Deviations[program.TryWraps] == 0 {
		t.Errorf("by default: %v, %+v", got.Deviations, got.Findings)
	}
	e.Strict = true
	if got := check(t, e); len(got.Findings) == 0 || got.Findings[0].Operation != "try-wraps" {
		t.Errorf("strictly: %+v", got.Findings)
	}
	e.Allow = program.TryWraps
	if got := check(t, e); got.Failed() || got.Deviations[program.TryWraps] == 0 {
		t.Errorf("strictly, but allowed: %v, %+v", got.Deviations, got.Findings)
	}
}

// A scripted engine gives the traces that it is told to, and leaves other scripts to goja.
type scripted struct {
	runners.Runner
	answer func(runners.Script) (program.Trace, bool)
}

func newScripted(t *testing.T, prelude string, answer func(runners.Script) (program.Trace, bool)) scripted {
	runner := function.New("engine", bareGoja(prelude).Run, runners.Options{})
	t.Cleanup(func() { _ = runner.Close() })
	return scripted{runner, answer}
}

func (s scripted) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	if trace, ok := s.answer(script); ok {
		return trace, nil
	}
	return s.Runner.Replay(ctx, script)
}

func (s scripted) Run(ctx context.Context, batch []runners.Script) (traces []program.Trace, err error) {
	traces = make([]program.Trace, len(batch))
	for i := 0; i < len(batch) && err == nil; i++ {
		traces[i], err = s.Replay(ctx, batch[i])
	}
	return traces, err
}

func TestAStoredFindingThatNeverEndsIsNotRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "known.txt")
	if err := os.WriteFile(path, []byte("-- engine: hang/then --\nconst forever = () => { Promise.resolve().then(forever); };\nforever();\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	e := bareGoja("")
	run := e.Run
	e.Known, e.Programs, e.Run = path, 10, func(script string) (string, error) {
		if strings.Contains(script, "then(forever)") {
			t.Error("the engine was sent the endless program")
			return "", nil
		}
		return run(script)
	}
	if got := check(t, e); got.Unreplayed != 1 || len(got.Passed) != 0 {
		t.Errorf("%d not replayed, and %q passed", got.Unreplayed, got.Passed)
	}
}

func TestHangsThatAnAcceptedFaultExplainsAreNotAllWaitedOut(t *testing.T) {
	const witness = "Promise.resolve().finally(() => console.log('a'));\n"
	path := filepath.Join(t.TempDir(), "known.txt")
	file := "format: 2\n-- engine: finally --\n" + witness + "-- engine: finally (record) --\nsetup: defaults\ntrigger: finally\n"
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	var finally oracle.Fact
	if err := finally.UnmarshalText([]byte("finally")); err != nil {
		t.Fatal(err)
	}
	var hasty atomic.Int64
	runner := newScripted(t, "", func(script runners.Script) (program.Trace, bool) {
		if script.Hasty {
			hasty.Add(1)
		}
		if script.Source == witness {
			return program.Trace{}, true
		}
		p, err := program.Parse("", script.Source)
		return program.Trace{End: program.Hung}, err == nil && oracle.FactsOf(t.Context(), p, program.Web).Has(finally)
	})
	known, err := properties.ReadKnown(path, false)
	if err != nil {
		t.Fatal(err)
	}
	got := run(t, properties.Campaign{Programs: 400, Features: program.Promises, NoCorpus: true, Known: known}, runner)
	if got.Failed() || got.Violating == 0 || hasty.Load() < 200 {
		t.Errorf("%d programs were run in haste: %+v, %q", hasty.Load(), got.Counts, ids(got.Findings))
	}
}

// A onceInAProcess engine has a fault that only the first script of a batch to call finally() shows.
type onceInAProcess struct {
	runners.Runner
	faulty runners.Runner
}

func (o onceInAProcess) Replay(ctx context.Context, script runners.Script) (program.Trace, error) {
	return o.faulty.Replay(ctx, script)
}

func (o onceInAProcess) Run(ctx context.Context, batch []runners.Script) ([]program.Trace, error) {
	traces, err := o.Runner.Run(ctx, batch)
	first := slices.IndexFunc(batch, func(script runners.Script) bool { return strings.Contains(script.Source, ".finally(") })
	for i := 0; i < len(batch) && err == nil; i++ {
		if i == first || batch[i].Alone {
			traces[i], err = o.Replay(ctx, batch[i])
		}
	}
	return traces, err
}

func TestAFaultThatShowsOnceInAProcessIsNoRace(t *testing.T) {
	never := func(runners.Script) (program.Trace, bool) { return program.Trace{}, false }
	runner := onceInAProcess{newScripted(t, "", never), newScripted(t, "Promise.prototype.finally = function () { return this; };", never)}
	got := run(t, properties.Campaign{Programs: 200, Features: program.Promises, NoCorpus: true}, runner)
	if len(got.Findings) != 1 || !strings.HasPrefix(got.Findings[0].ID(), "finally") || got.Findings[0].Repeats < got.Findings[0].Tries || !got.Findings[0].Standalone {
		t.Errorf("got %+v", got.Findings)
	}
}

func TestTestingNothingIsNoPass(t *testing.T) {
	for name, e := range map[string]properties.Engine{
		"none of these features": {Run: bareGoja("").Run, Features: program.Timeouts},
		"each needed something":  {Run: bareGoja("delete Promise.resolve; delete Promise.prototype.catch;").Run, Features: program.Promises, Programs: 3},
	} {
		_, err := properties.Check(t.Context(), e)
		if !errors.As(err, new(properties.InconclusiveError)) || !strings.Contains(err.Error(), name) {
			t.Errorf("want %q, got %v", name, err)
		}
	}
	mostlyUndecided := result.Engine{Counts: result.Counts{Programs: 5, Conforming: 2, Undecided: 3}}
	if !strings.Contains(mostlyUndecided.Inconclusive(), "3 of 5") {
		t.Errorf("mostly undecided gives %q", mostlyUndecided.Inconclusive())
	}
	if _, err := properties.Check(t.Context(), properties.Engine{}); err == nil {
		t.Error("an engine with no function passed")
	}
}

// openDelayed takes the given time for each script, on a bubble's clock.
func openDelayed(t *testing.T, delay time.Duration) runners.Runner {
	run := bareGoja("").Run
	runner, err := function.Open(t.Context(), function.Engine{Name: "slow", Run: func(ctx context.Context, script string) (string, error) {
		select {
		case <-time.After(delay):
			return run(script)
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}}, runners.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = runner.Close() })
	return runner
}

func TestASlowEngineKeepsToTheDuration(t *testing.T) {
	for delay, judged := range map[time.Duration]bool{2 * time.Second: true, 9500 * time.Millisecond: false} {
		synctest.Test(t, func(t *testing.T) {
			runner := openDelayed(t, delay)
			start := time.Now()
			got, err := properties.Campaign{Duration: 5 * time.Second, Features: program.Core}.Run(t.Context(), runner)
			if took := time.Since(start); took > 9*time.Second || (got.Programs > 0) != judged || (err == nil) != judged {
				t.Errorf("at %v a script: %d programs in %v, %v", delay, got.Programs, took, err)
			}
		})
	}
}

func TestRunContextIsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		run := bareGoja("").Run
		var stuck, released atomic.Int64
		_, err := properties.Check(ctx, properties.Engine{RunContext: func(ctx context.Context, script string) (string, error) {
			if strings.Contains(script, "Promise.reject(") {
				stuck.Add(1)
				<-ctx.Done()
				released.Add(1)
			}
			return run(script)
		}})
		synctest.Wait()
		if !errors.Is(err, context.DeadlineExceeded) || stuck.Load() == 0 || released.Load() != stuck.Load() {
			t.Errorf("%v, with %d of %d calls released", err, released.Load(), stuck.Load())
		}
	})
}

func fileOf(t *testing.T, source string) []properties.File {
	t.Helper()
	p, source, err := program.Read("file.js", strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return []properties.File{{Program: p, Source: source}}
}

func TestRepeatsAfterAnUndecidedRunAreJudged(t *testing.T) {
	// The oracle refuses the branch, and so cannot judge a run that took it.
	const source = `let late = false;
		setTimeout(() => { console.log('slow'); late = true; }, 20);
		setTimeout(() => { console.log('quick'); if (late) eval('0'); }, 10);`
	var runs atomic.Int64
	runner := newScripted(t, "globalThis.setTimeout = () => {};", func(script runners.Script) (program.Trace, bool) {
		switch {
		case !strings.Contains(script.Source, "eval('0')"):
			return program.Trace{}, false
		case runs.Add(1) <= 4:
			return program.Trace{Lines: []string{"slow", "quick"}}, true
		}
		return program.Trace{Lines: []string{"quick", "quick"}}, true
	})
	_, err := properties.Campaign{Repeat: 4}.RunFiles(t.Context(), runner, fileOf(t, source))
	if err == nil || !strings.Contains(err.Error(), "undecided") {
		t.Fatalf("the first runs give %v", err)
	}
	runs.Store(3)
	got, err := properties.Campaign{Repeat: 4}.RunFiles(t.Context(), runner, fileOf(t, source))
	if err != nil || !slices.ContainsFunc(got.Findings, func(f result.Finding) bool { return f.Repeats > 0 }) {
		t.Errorf("%v, %+v", err, got.Findings)
	}
}

func TestAnOutputThatOnlyADeviationExplainsHasItsName(t *testing.T) {
	const source = `const a = document.createElement('i'), b = document.createElement('i');
		new MutationObserver(() => console.log('a')).observe(a, { attributes: true });
		new MutationObserver(() => console.log('b')).observe(b, { attributes: true });
		b.id = 'first'; a.id = 'second';`
	file := fileOf(t, source)
	runner := newScripted(t, `globalThis.document = { createElement() {} }; globalThis.MutationObserver = class { observe() {} };`,
		func(script runners.Script) (program.Trace, bool) {
			return program.Trace{Lines: []string{"a", "b"}}, strings.Contains(script.Source, "new MutationObserver")
		})
	got, err := properties.Campaign{Repeat: 1}.RunFiles(t.Context(), runner, file)
	if err != nil || len(got.Findings) != 1 || got.Findings[0].Operation != "observers-by-creation" {
		t.Errorf("%v, %+v", err, got.Findings)
	}
	got, err = properties.Campaign{Repeat: 1, Allow: program.ObserversByCreation}.RunFiles(t.Context(), runner, file)
	if err != nil || got.Deviations[program.ObserversByCreation] != 1 || got.Failed() {
		t.Errorf("when it is allowed: %v, %+v", err, got)
	}
}
