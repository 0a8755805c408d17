package properties_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/dop251/goja"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
)

// Faults for bareGoja.
const (
	eagerFinally = `Promise.prototype.finally = function (f) {
		return this.then(v => { f(); return v; }, e => { f(); throw e; }); };`
	lateRace = `{ const { race } = Promise; Promise.race = function (all) { return race.call(this, all).then(v => v); }; }`
	// goPanic is a Go function that panics.
	panickingAny = `Promise.any = () => goPanic();`
)

// bareGoja has promises and no timers.
func bareGoja(prelude string) properties.Engine {
	return properties.Engine{Programs: 150, Features: program.Core, Run: func(script string) (string, error) {
		var output strings.Builder
		vm := goja.New()
		_ = vm.Set("console", map[string]func(string){"log": func(line string) { output.WriteString(line + "\n") }})
		_ = vm.Set("goPanic", func() { panic("a fault in Go") })
		_, err := vm.RunString(prelude + script)
		return output.String(), err
	}}
}

func check(t *testing.T, e properties.Engine) result.Engine {
	t.Helper()
	got, err := properties.Check(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestAnEngineWithoutTimers(t *testing.T) {
	got := check(t, bareGoja(""))
	if got.Conforming != 150 || got.Puzzles == 0 || got.Unsupported != program.Microtasks|program.Timeouts|program.Intervals {
		t.Errorf("%+v, %d puzzles, without %v", got.Counts, got.Puzzles, got.Unsupported)
	}
}

func TestInsideABubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { properties.Test(t, bareGoja("")) })
}

func TestAPanicIsAFindingAndTheCampaignGoesOn(t *testing.T) {
	got := check(t, bareGoja(panickingAny))
	if f := got.Findings; got.Programs != 150 || len(f) != 1 || f[0].ID() != "any" || f[0].Lines() > 1 || !strings.Contains(f[0].Detail, "a fault in Go") {
		t.Errorf("%+v, %+v", got.Counts, f)
	}
}

// These two fail, so they run only in the process that TestWhatAFailureShows starts.
func TestFailing(t *testing.T) {
	if os.Getenv("FAIL") == "" {
		t.Skip("run by TestWhatAFailureShows")
	}
	properties.Test(t, bareGoja(eagerFinally))
}

func FuzzFailing(f *testing.F) {
	if os.Getenv("FAIL") == "" {
		f.Skip("run by TestWhatAFailureShows")
	}
	properties.Fuzz(f, bareGoja(`{ const { then } = Promise.prototype;
		Promise.prototype.then = function (f, g) { return then.call(then.call(this), f, g); }; }`))
}

func TestWhatAFailureShows(t *testing.T) {
	for name, wants := range map[string][]string{
		"TestFailing": {"--- FAIL: TestFailing/promises", "--- PASS: TestFailing/async", "--- SKIP: TestFailing/timeouts",
			`finally\S* on engine`, `It shows with finally\(\)`, `Repeat: LOOPCHECK_SEED=1 go test -run '\^TestFailing\$'`},
		"FuzzFailing": {`\S+ on engine\s+It shows with`, `https://tc39.es/\S+\s+(\S.*\n\s*){1,6}expected +observed`, "Repeat: go test -run 'FuzzFailing/seed#"},
	} {
		failing := exec.Command(os.Args[0], "-test.v", "-test.run", "^"+name+"$")
		failing.Env = append(os.Environ(), "FAIL=1")
		output, err := failing.CombinedOutput()
		for _, want := range wants {
			if err == nil || !regexp.MustCompile(want).Match(output) {
				t.Fatalf("%v, and no %q in\n%s", err, want, output)
			}
		}
	}
}

func TestKnownFindings(t *testing.T) {
	path := filepath.Join(t.TempDir(), "known.txt")
	with := func(prelude string, seed uint64) properties.Engine {
		e := bareGoja(prelude)
		e.Known, e.Seed = path, seed
		return e
	}
	t.Run("update", func(t *testing.T) {
		t.Setenv("LOOPCHECK_UPDATE", "1")
		properties.Test(t, with(eagerFinally, 1))
	})
	t.Run("another seed", func(t *testing.T) { properties.Test(t, with(eagerFinally, 2)) })

	fresh := slices.DeleteFunc(check(t, with(eagerFinally+lateRace, 3)).Findings, func(f result.Finding) bool { return f.Known })
	if len(fresh) == 0 || fresh[0].Operation != "race" {
		t.Errorf("another fault gave %+v", fresh)
	}
	known, err := properties.ReadKnown(path, false)
	if err != nil {
		t.Fatal(err)
	}
	if stale := known.Stale(check(t, with("", 4))); len(stale) != 1 || !strings.HasPrefix(stale[0], "finally") {
		t.Errorf("after the fix, stale are %q", stale)
	}
}

func TestNoEngineIsLinked(t *testing.T) {
	output, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range strings.Fields(string(output)) {
		if strings.Contains(path, "chromedp") || path == "github.com/dop251/goja" {
			t.Errorf("properties imports %s", path)
		}
	}
}
