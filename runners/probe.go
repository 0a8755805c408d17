package runners

import (
	"context"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

const present = "console.log('present');"

// probes holds, for each feature, a script that prints only where the feature exists.
// Syntax is probed by using it, so that a transformer gets to lower it.
var probes = map[program.Features]Script{
	program.Sync:        when("true"),
	program.Promises:    needs("Promise", "Promise.prototype.finally"),
	program.Combinators: needs("Promise.all", "Promise.race", "Promise.allSettled", "Promise.any"),
	program.Thenables:   needs("Promise"),
	program.Async:       when("(async function () { await 0; })"),
	program.Microtasks:  needs("queueMicrotask"),
	program.Timeouts:    needs("setTimeout", "clearTimeout"),
	program.Intervals:   needs("setInterval", "clearInterval"),

	program.Generators:      when("(function* () { yield 0; })"),
	program.AsyncGenerators: when("(async function* () { yield 0; })"),
	program.ForAwait:        when("(async function () { for await (const x of []); })"),
	program.Subclasses:      when("class extends Promise {}"),
	program.OddThenables:    needs("Promise"),
	program.Patches:         needs("Promise"),
	program.PromiseTry:      needs("Promise.try"),
	program.WithResolvers:   needs("Promise.withResolvers"),
	program.FromAsync:       needs("Array.fromAsync"),
	program.Strict:          when("true"),

	// On a fake clock a busy wait would never end.
	program.LongTasks: {Uses: program.LongTasks, Source: `const date = Date.now(), time = performance.now();
for (let i = 0; i < 1e6; i++) if (Date.now() !== date && performance.now() !== time) { ` + present + ` break; }`},
	program.Errors:     when(inNode + " || 'onerror' in document.defaultView"),
	program.Rejections: when(inNode + " || 'onunhandledrejection' in document.defaultView"),

	// These are modelled as a page has them, and not as server runtimes do.
	program.Mutations:      needs(inPage, "MutationObserver"),
	program.Events:         needs(inPage, "EventTarget", "CustomEvent"),
	program.Aborts:         needs(inPage, "AbortController", "AbortSignal.timeout", "AbortSignal.any"),
	program.Channels:       needs(inPage, "MessageChannel"),
	program.WindowMessages: needs(inPage, "postMessage"),
	program.Frames:         needs(inPage, "requestAnimationFrame"),
	program.Fetch:          needs(inPage, "fetch"),
	program.Geolocation:    needs(inPage, "navigator.geolocation.getCurrentPosition"),
	program.Storage:        needs(inPage, "localStorage.getItem"),
	program.Clicks: {
		Uses: program.Clicks, Setup: program.Setup{Clicks: []string{"body"}},
		Source: "if (typeof document === 'object') document.body.onclick = () => { " + present + " };",
	},

	program.NextTick:      needs("process.nextTick"),
	program.Immediates:    needs("setImmediate", "clearImmediate"),
	program.Files:         needs("require('fs').readFile"),
	program.TimerPromises: needs("require('timers/promises').setTimeout"),
	program.Modules:       {Setup: program.Setup{Module: true}, Source: "await 0; " + present + " export {};"},
}

const (
	inPage = "document.createElement"
	inNode = "(typeof process === 'object' && typeof process.on === 'function')"
)

// when makes a probe of a condition. One that throws does not hold.
func when(condition string) Script {
	return Script{Source: "try { if (" + condition + ") " + present + " } catch (absent) {}"}
}

func needs(functions ...string) Script {
	return when("[" + strings.Join(functions, ", ") + "].every((f) => typeof f === 'function')")
}

// Probe returns those of the features that the engine has, after any prelude and
// transform. It tests that a feature is present, and never that it is right.
func Probe(ctx context.Context, runner Runner, features program.Features) (program.Features, error) {
	has, err := probeTogether(ctx, runner, features&^program.Modules)
	alone := features & program.Modules
	if err != nil {
		alone = features
	}
	// The runner has run a script before, so an error is a transformer refusing some syntax.
	for feature := range alone.Each() {
		found, err := probeTogether(ctx, runner, feature)
		if has |= found; err != nil && (ctx.Err() != nil || feature == program.Sync) {
			return 0, err
		}
	}
	return has, nil
}

func probeTogether(ctx context.Context, runner Runner, features program.Features) (program.Features, error) {
	asked := slices.Collect(features.Each())
	scripts := make([]Script, len(asked))
	for i, feature := range asked {
		scripts[i] = probes[feature]
	}
	traces, err := runner.Run(ctx, scripts)
	if err != nil {
		return 0, err
	}
	var found program.Features
	for i, trace := range traces {
		if len(trace.Lines) > 0 {
			found |= asked[i]
		}
	}
	return found, nil
}
