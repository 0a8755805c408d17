package runners

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/loopcheck/loopcheck/program"
)

// A probe is a question for an engine. Most are conditions, and many of those share a
// script, since an engine may be slow to start.
type probe struct {
	condition string
	// risky says that the condition may not parse, or that a bundler may refuse it.
	risky bool
	// script stands in for a condition, and prints only where the answer is yes.
	script Script
}

const present = "console.log('present');"

// probes holds a probe for each feature. It asks only for what the feature cannot do
// without. Syntax is probed by using it, so that a transformer gets to lower it.
var probes = map[program.Features]probe{
	program.Sync:        {condition: "true"},
	program.Promises:    functions("Promise"),
	program.Combinators: {condition: "Promise.all || Promise.race || Promise.allSettled || Promise.any"},
	program.Thenables:   functions("Promise"),
	program.Async:       risky("(async function () { await 0; })"),
	program.Microtasks:  functions("queueMicrotask"),
	program.Timeouts:    functions("setTimeout"),
	program.Intervals:   functions("setInterval", "clearInterval"),

	program.Generators:      risky("(function* () { yield 0; })"),
	program.AsyncGenerators: risky("(async function* () { yield 0; })"),
	program.ForAwait:        risky("(async function () { for await (const x of []); })"),
	program.Subclasses:      risky("class extends Promise {}"),
	program.OddThenables:    functions("Promise"),
	program.Patches:         functions("Promise"),
	program.PromiseTry:      functions("Promise.try"),
	program.WithResolvers:   functions("Promise.withResolvers"),
	program.FromAsync:       functions("Array.fromAsync"),
	program.Strict:          {condition: "true"},

	// On a fake clock a busy wait would never end.
	program.LongTasks: {script: Script{Uses: program.LongTasks, Source: `const date = Date.now(), time = performance.now();
for (let i = 0; i < 1e6; i++) if (Date.now() !== date && performance.now() !== time) { ` + present + ` break; }`}},
	program.Errors:     {condition: inNode + " || 'onerror' in document.defaultView"},
	program.Rejections: {condition: inNode + " || 'onunhandledrejection' in document.defaultView"},

	// These are modelled as a page has them, and not as server runtimes do.
	program.Mutations:      functions(inPage, "MutationObserver"),
	program.Events:         functions(inPage, "EventTarget"),
	program.Aborts:         functions(inPage, "AbortController"),
	program.Channels:       functions(inPage, "MessageChannel"),
	program.WindowMessages: functions(inPage, "postMessage"),
	program.Frames:         functions(inPage, "requestAnimationFrame"),
	program.Fetch:          functions(inPage, "fetch"),
	program.Geolocation:    functions(inPage, "navigator.geolocation.getCurrentPosition"),
	program.Storage:        functions(inPage, "localStorage.getItem"),
	program.Clicks: {script: Script{
		Uses: program.Clicks, Setup: program.Setup{Clicks: []string{"body"}},
		Source: "if (typeof document === 'object') document.body.onclick = () => { " + present + " };",
	}},

	program.NextTick:      functions("process.nextTick"),
	program.Immediates:    functions("setImmediate"),
	program.Files:         risky("typeof require('fs').readFile === 'function'"),
	program.TimerPromises: risky("typeof require('timers/promises').setTimeout === 'function'"),
	program.Modules:       {script: Script{Setup: program.Setup{Module: true}, Source: "await 0; " + present + " export {};"}},
}

const (
	inPage = "document.createElement"
	inNode = "(typeof process === 'object' && typeof process.on === 'function')"
)

func risky(condition string) probe { return probe{condition: condition, risky: true} }

func functions(names ...string) probe {
	return probe{condition: "typeof " + strings.Join(names, " === 'function' && typeof ") + " === 'function'"}
}

// Probe returns those of the features that the engine has, after any prelude and
// transform. It tests that a feature is present, and never that it is right.
func Probe(ctx context.Context, runner Runner, features program.Features) (program.Features, error) {
	has, _, err := ProbeNeeds(ctx, runner, features, nil)
	return has, err
}

// ProbeNeeds is like Probe, and also returns those of the needs that the engine does not meet.
func ProbeNeeds(ctx context.Context, runner Runner, features program.Features, needs []program.Need) (has program.Features, lacks []program.Need, err error) {
	var asked []probe
	for feature := range features.Each() {
		asked = append(asked, probes[feature])
	}
	needed := make([]probe, len(needs))
	for i, need := range needs {
		_, isSyntax := need.Sample()
		needed[i] = probe{condition: need.Test(), risky: isSyntax}
	}
	s := survey{runner: runner, yes: map[string]bool{}}
	if err := s.askAll(ctx, append(asked, needed...)); err != nil {
		return 0, nil, err
	}
	for feature := range features.Each() {
		if s.yes[probes[feature].key()] {
			has |= feature
		}
	}
	for i, need := range needs {
		if !s.yes[needed[i].key()] {
			lacks = append(lacks, need)
		}
	}
	return has, lacks, nil
}

func (p probe) key() string { return p.condition + p.script.Source }

// A survey collects an engine's answers.
type survey struct {
	runner Runner
	mu     sync.Mutex
	yes    map[string]bool
}

func (s *survey) askAll(ctx context.Context, asked []probe) error {
	var safe, risky []probe
	var groups [][]probe
	for _, p := range asked {
		switch {
		case p.condition == "":
			groups = append(groups, []probe{p})
		case p.risky:
			risky = append(risky, p)
		default:
			safe = append(safe, p)
		}
	}
	return s.askEach(ctx, append(groups, safe, risky))
}

func (s *survey) askEach(ctx context.Context, groups [][]probe) error {
	all, ctx := errgroup.WithContext(ctx)
	for _, group := range groups {
		if len(group) > 0 {
			all.Go(func() error { return s.ask(ctx, group) })
		}
	}
	return all.Wait()
}

// mostParts is the number of parts that a group is split into when its script fails.
const mostParts = 8

// ask puts some probes in one script, and splits them up if that does not run to its end.
func (s *survey) ask(ctx context.Context, group []probe) error {
	traces, err := s.runner.Run(ctx, []Script{scriptOf(group)})
	// Any other error is a transformer refusing some syntax, which the engine then lacks.
	if ctx.Err() != nil || errors.Is(err, ErrBroken) || len(group) == 1 && group[0].condition == "true" && err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	var lines []string
	if err == nil {
		lines = traces[0].Lines
	}
	if len(group) > 1 && !slices.Contains(lines, "asked") {
		return s.askEach(ctx, slices.Collect(slices.Chunk(group, (len(group)+mostParts-1)/mostParts)))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, p := range group {
		s.yes[p.key()] = slices.Contains(lines, fmt.Sprint("present ", i)) || slices.Contains(lines, "present")
	}
	return nil
}

// scriptOf returns the script that asks a group of probes. A condition that throws does not hold.
func scriptOf(group []probe) Script {
	if group[0].condition == "" {
		return group[0].script
	}
	var source strings.Builder
	for i, p := range group {
		fmt.Fprintf(&source, "try { if (%s) console.log('present', %d); } catch (absent) {}\n", p.condition, i)
	}
	return Script{Source: source.String() + "console.log('asked');"}
}
