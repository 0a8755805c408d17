package result

import (
	"cmp"
	"slices"
	"strings"
)

func (f Finding) aboutValues() bool {
	return f.Rule == "wrong-value" || f.Rule == "lost-callback" || f.Rule == "extra-callback"
}

func (f Finding) aboutOrder() bool {
	return strings.HasSuffix(f.Rule, "-order") || f.Rule == "microtask-checkpoint" || f.Rule == "run-to-completion"
}

// AccountsFor reports whether other is likely to have the same cause as f: it needs
// f's operation, and goes wrong in a way that f's fault would bring about.
func (f Finding) AccountsFor(other Finding) bool {
	if f.ID() == other.ID() {
		return true
	}
	if f.Repeats == 0 || !f.within(other) {
		return false
	}
	if f.Rule != other.Rule {
		if f.aboutValues() {
			return other.aboutValues() && f.Operation == other.Operation
		}
		if other.aboutOrder() { // what a late job is seen against decides which rule is broken
			return f.aboutOrder() && f.Operation == other.Operation
		}
		return other.aboutValues() && other.Racing && f.Rule != "crash" && f.Rule != "hang"
	}
	return f.Shift == 0 || other.Shift == 0 || other.Shift%f.Shift == 0 && other.Shift/f.Shift > 0
}

// within reports whether other needs the last and most particular of the steps that f needs.
func (f Finding) within(other Finding) bool {
	return len(f.Steps) == 0 || slices.Contains(other.Steps, f.Steps[len(f.Steps)-1])
}

// Join returns one finding for each cause among the given ones, whatever their order.
func Join(findings []Finding) []Finding {
	all := distinct(findings)
	accounted := map[string]int{}
	for _, f := range all {
		for _, cause := range all {
			if cause.AccountsFor(f) {
				accounted[f.ID()]++
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return accounted[a.ID()] - accounted[b.ID()] })
	joined := []Finding{}
	for _, f := range all {
		if i := slices.IndexFunc(joined, func(cause Finding) bool { return cause.AccountsFor(f) }); i >= 0 {
			joined[i].Programs, f.Programs = joined[i].Programs+f.Programs, 0
			joined[i].Known = joined[i].Known || f.Known && f.AccountsFor(joined[i])
			joined[i].Variants = append(joined[i].Variants, f)
		} else {
			joined = append(joined, f)
		}
	}
	return joined
}

// distinct returns the best finding under each ID, variants included, the plainest first.
func distinct(findings []Finding) []Finding {
	var all []Finding
	for _, f := range findings {
		variants := f.Variants
		f.Variants = nil
		all = append(append(all, f), variants...)
	}
	doubt := func(f Finding) int {
		switch {
		case f.Repeats == 0:
			return 2
		case !f.Standalone:
			return 1
		}
		return 0
	}
	slices.SortFunc(all, func(a, b Finding) int {
		return cmp.Or(doubt(a)-doubt(b), a.Lines()-b.Lines(), len(a.Steps)-len(b.Steps), len(a.Source)-len(b.Source),
			strings.Compare(a.Source, b.Source), strings.Compare(a.ID(), b.ID()))
	})
	var best []Finding
	places := map[string]int{}
	for _, f := range all {
		if i, seen := places[f.ID()]; seen {
			best[i].Programs, best[i].Known = best[i].Programs+f.Programs, best[i].Known || f.Known
		} else {
			places[f.ID()], best = len(best), append(best, f)
		}
	}
	return best
}
