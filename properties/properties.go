// Package properties tests that a JavaScript engine runs things in an order that the
// standards allow. From a test, one call does it:
//
//	func TestEventLoop(t *testing.T) {
//		properties.Test(t, properties.Engine{Run: runScript})
//	}
//
// An engine is reported only for an output that no conforming engine could print.
// Importing this package links no engine and no browser driver.
package properties

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
	"github.com/loopcheck/loopcheck/reports/text"
	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/function"
)

// An Engine is your own JavaScript engine with its event loop. Only Run is needed.
type Engine struct {
	// Run runs a script in a fresh engine until nothing is left to do, and returns
	// what it printed with console.log, a line for each call. It is called from
	// several goroutines at once. What the engine lacks, such as timers, is not tested.
	Run func(script string) (output string, err error)
	// Name stands in reports and in the file of known findings. It defaults to "engine".
	Name string
	// Host is the event loop that the engine means to be like. It defaults to program.Web.
	Host program.Host
	// Features defaults to all that the engine has.
	Features program.Features
	// Programs defaults to 2,000, or for Test under -short to 200.
	Programs int
	// Seed defaults to 1. LOOPCHECK_SEED in the environment replaces it.
	Seed uint64
	// Known is the path of a file of accepted findings. With LOOPCHECK_UPDATE=1 in the
	// environment, Test writes it. Without that, a missing file is an error.
	Known string
}

const defaultPrograms = 2000

func updating() bool { return os.Getenv("LOOPCHECK_UPDATE") == "1" }

func (e Engine) campaign() (c Campaign, err error) {
	c = Campaign{Seed: cmp.Or(e.Seed, 1), Host: e.Host, Features: e.Features, Programs: cmp.Or(e.Programs, defaultPrograms)}
	if seed := os.Getenv("LOOPCHECK_SEED"); seed != "" {
		if c.Seed, err = strconv.ParseUint(seed, 10, 64); err != nil {
			return c, fmt.Errorf("LOOPCHECK_SEED: %w", err)
		}
	}
	if e.Known != "" {
		c.Known, err = ReadKnown(e.Known, updating())
	}
	return c, err
}

func (e Engine) runner() runners.Runner {
	return function.New(cmp.Or(e.Name, "engine"), e.Run, runners.Options{})
}

// Check runs a campaign on the engine and returns the results, for use outside a test.
func Check(ctx context.Context, e Engine) (result.Engine, error) {
	c, err := e.campaign()
	if err != nil {
		return result.Engine{}, err
	}
	runner := e.runner()
	found, err := c.Run(ctx, runner)
	return found, cmp.Or(err, runner.Close())
}

// Test runs a campaign on the engine, and reports each finding under a subtest named
// for its feature. Inside a synctest bubble, which has no subtests, it reports to t itself.
func Test(t *testing.T, e Engine) {
	t.Helper()
	if testing.Short() {
		e.Programs = cmp.Or(e.Programs, defaultPrograms/10)
	}
	c, err := e.campaign()
	if err != nil {
		t.Fatal(err)
	}
	c.Command = func(Origin) string {
		return fmt.Sprintf("LOOPCHECK_SEED=%d go test -run '^%s$'", c.Seed, strings.ReplaceAll(t.Name(), "/", "$/^"))
	}
	ctx := t.Context()
	left, inBubble := timeLeft(t)
	if left > 0 { // keep time to shrink, and to report
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, left*4/5)
		defer cancel()
		c.Duration = left / 2
	}
	runner := e.runner()
	found, err := c.Run(ctx, runner)
	if err = cmp.Or(err, runner.Close()); err != nil && (ctx.Err() == nil || found.Programs == 0) {
		t.Fatal(err)
	}
	if c.Known != nil && updating() {
		if err := c.Known.Update([]result.Engine{found}); err != nil {
			t.Fatal(err)
		}
	}
	for _, id := range c.Known.Stale(found) {
		t.Logf("the known finding %s no longer reproduces: remove it from %s", id, e.Known)
	}
	for feature := range (found.Features | found.Unsupported).Each() {
		if inBubble {
			reportFeature(t, found, feature)
			continue
		}
		t.Run(feature.String(), func(t *testing.T) {
			if reportFeature(t, found, feature); found.Unsupported.Has(feature) {
				t.Skip("the engine does not have this feature")
			}
		})
	}
}

// timeLeft returns 0 if the test has no deadline.
func timeLeft(t *testing.T) (left time.Duration, inBubble bool) {
	defer func() { inBubble = recover() != nil }() // Deadline panics there
	if deadline, ok := t.Deadline(); ok {
		return max(time.Until(deadline), time.Millisecond), false
	}
	return 0, false
}

func reportFeature(t *testing.T, found result.Engine, feature program.Features) {
	t.Helper()
	for _, f := range found.Findings {
		switch {
		case f.Feature != feature:
		case f.Known:
			t.Logf("known finding: %s", f.ID())
		default:
			t.Error("\n" + text.Finding(found, f))
		}
	}
	if n := found.ByFeature[feature].Undecided; n > 0 {
		t.Logf("%d programs with %v were undecided", n, feature)
	}
}
