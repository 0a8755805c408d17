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

// Groups of features.
const (
	// Core reads no clock, patches nothing and leaves nothing uncaught.
	Core = Generators - Sync
	// Language is the rest of ECMA-262.
	Language = LongTasks - Generators

	anyHost  = Mutations - LongTasks
	webOnly  = NextTick - Mutations
	nodeOnly = Modules<<1 - NextTick
)

var featureNames = []string{
	"sync", "promises", "combinators", "thenables", "async", "microtasks", "timeouts", "intervals",
	"generators", "async-generators", "for-await", "subclasses", "odd-thenables", "patches",
	"promise-try", "with-resolvers", "from-async", "strict",
	"long-tasks", "errors", "rejections",
	"mutations", "events", "aborts", "clicks", "channels", "window-messages", "frames", "fetch", "geolocation", "storage",
	"next-tick", "immediates", "files", "timer-promises", "modules",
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
	return strings.Join(append(names, namesOf(f, featureNames)...), ",")
}

// MarshalText writes f as String does.
func (f Features) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a list of features and groups, separated by commas.
func (f *Features) UnmarshalText(text []byte) error {
	*f = 0
	for _, name := range splitList(text) {
		if group, ok := featureGroups[name]; ok {
			*f |= group
		} else if i := slices.Index(featureNames, name); i >= 0 {
			*f |= 1 << i
		} else {
			known := append(slices.Sorted(maps.Keys(featureGroups)), featureNames...)
			return fmt.Errorf("unknown feature %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func splitList(text []byte) []string {
	return strings.Fields(strings.ReplaceAll(string(text), ",", " "))
}

func members[S ~uint64](set S) iter.Seq[S] {
	return func(yield func(S) bool) {
		for rest := set; rest != 0 && yield(rest&-rest); rest &= rest - 1 {
		}
	}
}

func namesOf[S ~uint64](set S, names []string) []string {
	var list []string
	for member := range members(set) {
		list = append(list, names[bits.TrailingZeros64(uint64(member))])
	}
	return list
}
