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
	"errors"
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

// An Engine is your own JavaScript engine with its event loop. It needs only Run, or RunContext.
type Engine struct {
	// Run runs a script in a fresh engine until nothing is left to do, and returns
	// what it printed with console.log, a line for each call. It is called from
	// several goroutines at once. What the engine lacks, such as timers, is not tested.
	Run func(script string) (output string, err error)
	// RunContext stands in for Run, for an engine that can be stopped. It should return
	// soon after ctx ends, which is when the run is given up.
	RunContext func(ctx context.Context, script string) (output string, err error)
	// Name stands in reports and in the file of known findings. It defaults to "engine".
	Name string
	// Host is the event loop that the engine means to be like. It defaults to program.Web.
	Host program.Host
	// Features defaults to all that the engine has.
	Features program.Features
	// Allow holds named deviations from the standards that the engine may make. Any engine
	// may make those in program.UnknownEngine too, unless Strict is set.
	Allow  program.Deviations
	Strict bool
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
	c = Campaign{Seed: cmp.Or(e.Seed, 1), Host: e.Host, Features: e.Features, Programs: cmp.Or(e.Programs, defaultPrograms),
		Allow: e.Allow, Strict: e.Strict, Setup: e.setup()}
	if e.Programs < 0 {
		return c, errors.New("the engine's Programs cannot be negative")
	}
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

// setup names the fields that change what is legal, as the command's flags would.
func (e Engine) setup() string {
	var flags []string
	if e.Host == program.Node {
		flags = append(flags, "--host node")
	}
	if e.Strict {
		flags = append(flags, "--strict")
	}
	if e.Allow != 0 {
		flags = append(flags, "--allow "+e.Allow.String())
	}
	return strings.Join(flags, " ")
}

func (e Engine) open(ctx context.Context) (runners.Runner, error) {
	if (e.Run == nil) == (e.RunContext == nil) {
		return nil, errors.New("the engine needs one of Run and RunContext")
	}
	engine := function.Engine{Name: cmp.Or(e.Name, "engine"), Host: e.Host, Run: e.RunContext}
	if e.Run != nil {
		engine.Run = func(_ context.Context, script string) (string, error) { return e.Run(script) }
	}
	return function.Open(ctx, engine, runners.Options{})
}

func (e Engine) run(ctx context.Context, c Campaign) (result.Engine, error) {
	runner, err := e.open(ctx)
	if err != nil {
		return result.Engine{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	leaks := watchLeaks()
	c.Progress = func(func() result.Engine) {
		if err := leaks.excess(); err != nil {
			stop(err)
		}
	}
	found, err := c.Run(ctx, runner)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return found, cmp.Or(err, runner.Close())
}

// Check runs a campaign on the engine and returns the results, for use outside a test.
// If too little was tested for a pass, they come with an InconclusiveError.
func Check(ctx context.Context, e Engine) (result.Engine, error) {
	c, err := e.campaign()
	if err != nil {
		return result.Engine{}, err
	}
	return e.run(ctx, c)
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
	left, inBubble := timeLeft(t)
	c.Duration, c.Overtime = left/2, left/4 // keep time to shrink, and to report
	found, err := e.run(t.Context(), c)
	if err != nil && len(found.Findings) == 0 {
		t.Fatal(err)
	} else if err != nil {
		t.Error(err)
	}
	if c.Known != nil && updating() && err == nil {
		done, err := c.Known.Update([]result.Engine{found})
		if err != nil {
			t.Fatal(err)
		}
		t.Log(strings.Join(done, "\n"))
	} else {
		for _, id := range c.Known.Stale(found) {
			t.Logf("the known finding %s no longer reproduces: remove it from %s", id, e.Known)
		}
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
	for _, missing := range found.Missing {
		if missing.Feature == feature {
			t.Logf("the engine lacks %s, so %d programs were skipped", missing.Name, missing.Programs)
		}
	}
	if n := found.ByFeature[feature].Undecided; n > 0 {
		t.Logf("%d programs with %v were undecided", n, feature)
	}
}
