package program

import (
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"
)

// Features is a set of named parts of JavaScript and its hosts.
type Features uint64

// The single features. docs/features.md describes each.
const (
	Sync Features = 1 << iota
	Promises
	Combinators
	Thenables
	Async
	Microtasks
	Timeouts
	Intervals

	Generators
	AsyncGenerators
	ForAwait
	Subclasses
	OddThenables
	Patches
	PromiseTry
	WithResolvers
	FromAsync
	Strict

	LongTasks
	Errors
	Rejections

	Mutations
	Events
	Aborts
	Clicks
	Channels
	WindowMessages
	Frames
	Fetch
	Geolocation
	Storage

	NextTick
	Immediates
	Files
	TimerPromises
	Modules
)

// Groups of features. Each is a run of the bits above, so a new feature goes inside its group.
const (
	// Core reads no clock, patches nothing and leaves nothing uncaught.
	Core = Generators - Sync
	// Language is the rest of ECMA-262.
	Language = LongTasks - Generators

	anyHost  = Mutations - LongTasks
	webOnly  = NextTick - Mutations
	nodeOnly = Modules<<1 - NextTick
)

// featureTable gives each feature its name, and the words by which Uses tells it in a
// program: globals, members of any object, and first arguments of require, on or addEventListener.
var featureTable = []struct {
	feature                     Features
	name                        string
	globals, members, arguments []string
}{
	{feature: Sync, name: "sync"},
	{feature: Promises, name: "promises", globals: []string{"Promise"}},
	{feature: Combinators, name: "combinators", members: []string{"all", "allSettled", "race"}},
	{feature: Thenables, name: "thenables"},
	{feature: Async, name: "async"},
	{feature: Microtasks, name: "microtasks", globals: []string{"queueMicrotask"}},
	{feature: Timeouts, name: "timeouts", globals: []string{"setTimeout", "clearTimeout"}},
	{feature: Intervals, name: "intervals", globals: []string{"setInterval", "clearInterval"}},

	{feature: Generators, name: "generators"},
	{feature: AsyncGenerators, name: "async-generators"},
	{feature: ForAwait, name: "for-await"},
	{feature: Subclasses, name: "subclasses"},
	{feature: OddThenables, name: "odd-thenables"},
	{feature: Patches, name: "patches"},
	{feature: PromiseTry, name: "promise-try", members: []string{"try"}},
	{feature: WithResolvers, name: "with-resolvers", members: []string{"withResolvers"}},
	{feature: FromAsync, name: "from-async", members: []string{"fromAsync"}},
	{feature: Strict, name: "strict"},

	{feature: LongTasks, name: "long-tasks", globals: []string{"Date", "performance"}},
	{feature: Errors, name: "errors", globals: []string{"onerror"}, arguments: []string{"error", "uncaughtException"}},
	{feature: Rejections, name: "rejections", globals: []string{"onunhandledrejection", "onrejectionhandled"},
		arguments: []string{"unhandledrejection", "rejectionhandled", "unhandledRejection", "rejectionHandled"}},

	{feature: Mutations, name: "mutations", globals: []string{"MutationObserver"}},
	{feature: Events, name: "events", globals: []string{"document", "EventTarget", "Event", "CustomEvent"}, members: []string{"dispatchEvent", "click"}},
	{feature: Aborts, name: "aborts", globals: []string{"AbortController", "AbortSignal"}},
	{feature: Clicks, name: "clicks"},
	{feature: Channels, name: "channels", globals: []string{"MessageChannel"}},
	{feature: WindowMessages, name: "window-messages", globals: []string{"postMessage", "onmessage"}, arguments: []string{"message"}},
	{feature: Frames, name: "frames", globals: []string{"requestAnimationFrame", "cancelAnimationFrame"}},
	{feature: Fetch, name: "fetch", globals: []string{"fetch", "Response"}},
	{feature: Geolocation, name: "geolocation", globals: []string{"navigator"}},
	{feature: Storage, name: "storage", globals: []string{"localStorage"}},

	{feature: NextTick, name: "next-tick", members: []string{"nextTick"}},
	{feature: Immediates, name: "immediates", globals: []string{"setImmediate", "clearImmediate"}},
	{feature: Files, name: "files", arguments: []string{"fs", "fs/promises"}},
	{feature: TimerPromises, name: "timer-promises", arguments: []string{"timers/promises"}},
	{feature: Modules, name: "modules"},
}

var featureGroups = map[string]Features{
	"core":     Core,
	"language": Language,
	"web":      anyHost | webOnly,
	"node":     anyHost | nodeOnly,
	"all":      Web.Features() | Node.Features(),
}

// Has reports whether f holds at least one of the given features.
func (f Features) Has(some Features) bool { return f&some != 0 }

// Latest returns the most particular of the features, or Sync if there are none.
func (f Features) Latest() Features { return 1 << (bits.Len64(uint64(f|Sync)) - 1) }

// Each yields the single features in f.
func (f Features) Each() iter.Seq[Features] { return members(f) }

// String lists the names in f with commas, naming a whole group by its own name.
func (f Features) String() string {
	var names []string
	for _, group := range []string{"core", "language"} {
		if all := featureGroups[group]; f&all == all {
			names, f = append(names, group), f&^all
		}
	}
	for _, row := range featureTable {
		if f.Has(row.feature) {
			names = append(names, row.name)
		}
	}
	return strings.Join(names, ",")
}

// MarshalText writes f as String does.
func (f Features) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a list of features and groups, separated by commas.
func (f *Features) UnmarshalText(text []byte) error {
	named, known := maps.Clone(featureGroups), slices.Sorted(maps.Keys(featureGroups))
	for _, row := range featureTable {
		named[row.name], known = row.feature, append(known, row.name)
	}
	*f = 0
	for _, name := range splitList(text) {
		features, ok := named[name]
		if !ok {
			return fmt.Errorf("unknown feature %q: choose from %s", name, strings.Join(known, ", "))
		}
		*f |= features
	}
	return nil
}
