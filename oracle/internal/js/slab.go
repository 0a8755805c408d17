package js

// slabSize is enough for the whole of nearly every generated program.
const slabSize = 2048

// A slab hands out the memory for the start of a run, and has it back when the run
// ends. That spares the collector most of a campaign's garbage.
type slab[T any] struct {
	items []T
	used  int
}

// take returns n zero items.
func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.items) {
		return make([]T, n)
	}
	s.used += n
	return s.items[s.used-n : s.used : s.used]
}

func (s *slab[T]) next() *T { return &s.take(1)[0] }

func (s *slab[T]) reset() {
	if s.items == nil {
		s.items = make([]T, slabSize)
	}
	clear(s.items[:s.used])
	s.used = 0
}

// slabs are empty until the first run has ended, so that nothing of the realm itself is in them.
type slabs struct {
	calls      slab[call]
	scopes     slab[scope]
	closures   slab[closure]
	natives    slab[native]
	promises   slab[Promise]
	reactions  slab[reaction]
	values     slab[Value]
	variables  slab[variable]
	objects    slab[Object]
	properties slab[property]
}

func (s *slabs) reset() {
	s.calls.reset()
	s.scopes.reset()
	s.closures.reset()
	s.natives.reset()
	s.promises.reset()
	s.reactions.reset()
	s.values.reset()
	s.variables.reset()
	s.objects.reset()
	s.properties.reset()
}
