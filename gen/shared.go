package gen

import "slices"

// shared holds the names of what the prologue declares, for any callback to use.
type shared struct {
	// singles holds those of which a program has at most one.
	singles []string
	timers  []string
	// These are in two lists, by whether they can fail.
	promises, functions, asyncFunctions split
	deferreds                           []deferred
	// leaksPromises says that some async iterator so far gives a shared promise as a value.
	leaksPromises bool
	// These are in two lists, by whether they are async.
	generators, iterators split

	observers, controllers, channels []string
	listeners                        []listener
	windowListens                    bool
}

// A split holds names in two lists, by the answer to some question.
type split struct{ yes, no []string }

func (s *split) of(answer bool) *[]string {
	if answer {
		return &s.yes
	}
	return &s.no
}

// reuse returns a name from a list, or else adds the one that create declares.
func (b *builder) reuse(list *[]string, create func() string) string {
	if len(*list) > 0 && (b.budget <= 0 || !b.chance(40/len(*list))) {
		return oneOf(b, *list...)
	}
	name := create()
	*list = append(*list, name)
	return name
}

// once declares a shared thing the first time that it is asked for.
func (b *builder) once(name string, declare func(name string) []stmt) expr {
	if !slices.Contains(b.singles, name) {
		b.singles = append(b.singles, name)
		b.hoist(declare(name)...)
	}
	return id(name)
}

func (b *builder) hoist(statements ...stmt) { b.prologue = append(b.prologue, statements...) }
