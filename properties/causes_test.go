package properties_test

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/runners"
)

// short is a campaign with few small programs, and few places for the seed's.
func short(seed uint64) properties.Campaign {
	return properties.Campaign{Seed: seed, Programs: 200, Features: program.Core, NoCorpus: true}
}

func sources(e result.Engine) (list []string) {
	for _, f := range e.Findings {
		list = append(list, f.ID()+"\n"+f.Source)
	}
	return list
}

func TestEachFaultHasOneNameWhateverTheSeedAndTheCores(t *testing.T) {
	withEngine(t, namedEngine(t, "finally-early", "race-last-wins", "clear-fails-in-job"), func(runner runners.Runner) {
		first := run(t, short(1), runner)
		if got := strings.Join(ids(first.Findings), " "); len(first.Findings) != 3 ||
			!strings.Contains(got, "finally") || !strings.Contains(got, "race") || !strings.Contains(got, "clear-timer-in-microtask") {
			t.Errorf("the findings are %s", got)
		}
		if first.Hidden <= 0 || first.Unexamined != 0 || first.Programs != 200 {
			t.Errorf("%+v, hidden %v, unexamined %d", first.Counts, first.Hidden, first.Unexamined)
		}
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		if diff := cmp.Diff(sources(first), sources(run(t, short(2), runner))); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAFaultThatNoWrittenProgramShowsHasOneNameToo(t *testing.T) {
	withEngine(t, namedEngine(t, "eighth-await-late"), func(runner runners.Runner) {
		var found [][]string
		for seed := range uint64(2) {
			c := short(seed + 1)
			c.Features, c.Start, c.Programs = program.Async, 1, 400
			found = append(found, sources(run(t, c, runner)))
		}
		if len(found[0]) != 1 || !slices.Equal(found[0], found[1]) {
			t.Errorf("the seeds gave %q", found)
		}
	})
}

func TestTheOriginOfAFindingGivesItAgain(t *testing.T) {
	withEngine(t, namedEngine(t, "thenable-at-once", "timer-arguments-lost"), func(runner runners.Runner) {
		var origins []properties.Origin
		c := short(1)
		c.Command = func(origin properties.Origin) string {
			origins = append(origins, origin)
			return ""
		}
		found := sources(run(t, c, runner))
		if len(found) != 2 {
			t.Fatalf("found %q", found)
		}
		for i, origin := range slices.Clone(origins) {
			c.Reference = &origin.Index
			if diff := cmp.Diff(found[i:i+1], sources(run(t, c, runner))); diff != "" || !origin.Reference {
				t.Errorf("%+v: %s", origin, diff)
			}
		}
	})
}

func TestAnAcceptedFaultIsPinned(t *testing.T) {
	path := filepath.Join(t.TempDir(), "known.txt")
	accepted := ids(withKnown(t, namedEngine(t, "finally-early"), path, short(1), true).Findings)
	if len(accepted) != 1 {
		t.Fatalf("accepted %q", accepted)
	}
	same := withKnown(t, namedEngine(t, "finally-early"), path, short(2), false)
	if same.Failed() || len(same.Passed) > 0 || !slices.Equal(ids(same.Findings), accepted) {
		t.Errorf("unchanged, it has %q, and %q pass", ids(same.Findings), same.Passed)
	}

	// The second fault shows in no program that the first leaves alone.
	both := namedEngine(t, "finally-early", "finally-replaces-value")
	fresh := news(withKnown(t, both, path, short(3), false))
	if len(fresh) == 0 || slices.Contains(accepted, fresh[0].ID()) {
		t.Errorf("with a twin, the news is %q", ids(fresh))
	}

	other := short(4)
	other.Setup = "--prelude fix.js"
	if got := withKnown(t, namedEngine(t, "plain-web"), path, other, true); len(got.Passed) > 0 {
		t.Errorf("under another setup, %q count as fixed", got.Passed)
	}
	if got := withKnown(t, namedEngine(t, "plain-web"), path, short(5), false); !slices.Equal(got.Passed, accepted) || len(got.Findings) > 0 {
		t.Errorf("fixed, it has %q, and %q pass", ids(got.Findings), got.Passed)
	}

	withKnown(t, both, path, short(6), true)
	if got := withKnown(t, both, path, short(7), false); got.Failed() {
		t.Errorf("with both accepted, the news is %q", ids(news(got)))
	}
}

func TestSteeringGivesMostOfTheRunToWhatMustConform(t *testing.T) {
	withEngine(t, namedEngine(t, "await-three-ticks"), func(runner runners.Runner) {
		c := short(1)
		c.Programs = 4000
		steered := run(t, c, runner)
		c.Start, c.Programs = 1, 1000
		unsteered := run(t, c, runner)
		if rate := func(e result.Engine) float64 { return float64(e.Violating) / float64(e.Programs) }; rate(steered) > rate(unsteered)/2 {
			t.Errorf("steered %+v, and unsteered %+v", steered.Counts, unsteered.Counts)
		}
	})
}
