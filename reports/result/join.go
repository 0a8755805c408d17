package result

import (
	"cmp"
	"slices"
	"strings"
)

// join returns the plainest finding under each ID, whatever the order of those given.
func join(findings []Finding) []Finding {
	joined := []Finding{}
	for _, f := range slices.SortedFunc(slices.Values(findings), plainestFirst) {
		i := slices.IndexFunc(joined, func(kept Finding) bool { return kept.ID() == f.ID() })
		if i < 0 {
			f.Name = f.ID()
			joined = append(joined, f)
			continue
		}
		kept := &joined[i]
		kept.Programs, kept.Known = kept.Programs+f.Programs, kept.Known || f.Known
		for _, variant := range f.Variants {
			if !kept.Includes(variant.ID()) {
				kept.Variants = append(slices.Clip(kept.Variants), variant)
			}
		}
	}
	return joined
}

func plainestFirst(a, b Finding) int {
	return cmp.Or(a.doubt()-b.doubt(), a.Lines()-b.Lines(), len(a.Source)-len(b.Source),
		strings.Compare(a.Source, b.Source), strings.Compare(a.ID(), b.ID()))
}

func (f Finding) doubt() int {
	switch {
	case f.Repeats == 0:
		return 2
	case !f.Standalone:
		return 1
	}
	return 0
}
