package gen

import (
	"iter"

	p "github.com/loopcheck/loopcheck/program"
)

// needs lists what some programs of a feature rely on, and the rest do without.
var needs = []struct {
	feature p.Features
	needs   []p.Need
}{
	{p.Sync, []p.Need{"exponentiation", "Object.assign", "Array.from", "Symbol", "Symbol.iterator"}},
	{p.Promises, []p.Need{"Promise.resolve", "Promise.reject", "Promise.prototype.catch", "Promise.prototype.finally"}},
	{p.Combinators, []p.Need{"Promise.all", "Promise.allSettled", "Promise.any", "Promise.race"}},
	{p.Async, []p.Need{"Symbol.asyncIterator"}},
	{p.Timeouts, []p.Need{"clearTimeout"}},
	{p.Subclasses, []p.Need{"Symbol.species"}},
	{p.Mutations, []p.Need{"MutationObserver.prototype.disconnect", "MutationObserver.prototype.takeRecords", "document.createTextNode"}},
	{p.Events, []p.Need{"Event", "CustomEvent", "Event.prototype.stopImmediatePropagation"}},
	{p.Aborts, []p.Need{"AbortSignal", "AbortSignal.abort", "AbortSignal.any", "AbortSignal.timeout", "AbortSignal.prototype.throwIfAborted"}},
	{p.Frames, []p.Need{"cancelAnimationFrame"}},
	{p.Fetch, []p.Need{"Response"}},
	{p.Immediates, []p.Need{"clearImmediate"}},
	{p.Files, []p.Need{"__filename"}},
}

// Needs yields the methods, globals and syntax that an engine with the given features may
// still lack, and that some programs rely on. Each comes with its feature.
func Needs(features p.Features) iter.Seq2[p.Need, p.Features] {
	return func(yield func(p.Need, p.Features) bool) {
		for _, row := range needs {
			for _, need := range row.needs {
				if features.Has(row.feature) && !yield(need, row.feature) {
					return
				}
			}
		}
	}
}
