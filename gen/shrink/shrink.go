// Package shrink reduces a program while it keeps some property, such as making an
// engine fail. It works on the tree, so it serves generated programs and users' files alike.
package shrink

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/program"
)

// A Candidate is a smaller program to try, with its text.
type Candidate struct {
	*program.Program
	Source string
	size   size
}

// A Test reports for each candidate whether it has the property.
type Test func([]Candidate) []bool

// Reduce returns a program for which no single step of deleting, hoisting, inlining or
// simplifying keeps the property, or the smallest so far once ctx ends. The test gets
// up to batch candidates at a time, and none twice. p is taken to pass, and is not changed.
func Reduce(ctx context.Context, p *program.Program, batch int, test Test) *program.Program {
	r := reducer{tried: map[string]bool{}, globals: freeNames(p), test: test}
	best, ok := r.candidate(p, nil)
	if !ok {
		return p
	}
	r.best = best
	for r.sweep(ctx, batch) {
	}
	if tidy, ok := r.candidate(renamed(r.best), nil); ok && ctx.Err() == nil && test([]Candidate{tidy})[0] {
		return tidy.Program
	}
	return r.best.Program
}

// Neighbours returns the programs that are one edit smaller than p. The later edits take less away.
func Neighbours(p *program.Program) (neighbours []Candidate) {
	r := reducer{tried: map[string]bool{}, globals: freeNames(p)}
	whole, ok := r.candidate(p, nil)
	if !ok {
		return nil
	}
	r.best = whole
	for _, one := range editsOf(whole.Program) {
		if c, ok := r.candidate(whole.Program, []edit{one}); ok {
			neighbours = append(neighbours, c)
		}
	}
	return neighbours
}

type reducer struct {
	best    Candidate
	tried   map[string]bool
	globals map[string]bool
	test    Test
}

// sweep tries each edit, and reports whether any was kept.
func (r *reducer) sweep(ctx context.Context, batch int) (progress bool) {
	edits := editsOf(r.best.Program)
	for next := 0; next < len(edits) && ctx.Err() == nil; {
		first := next
		var candidates []Candidate
		var made []edit
		for ; next < len(edits) && len(candidates) < batch; next++ {
			if c, ok := r.candidate(r.best.Program, edits[next:next+1]); ok {
				candidates, made = append(candidates, c), append(made, edits[next])
			}
		}
		if len(candidates) == 0 {
			break
		}
		if r.adopt(candidates, made) {
			progress, edits, next = true, editsOf(r.best.Program), first
		}
	}
	return progress
}

// adopt takes the smallest candidate that passes, or the sum of several if that passes too.
func (r *reducer) adopt(candidates []Candidate, made []edit) bool {
	var passing []Candidate
	var together []edit
	for i, passed := range r.test(candidates) {
		if passed {
			passing, together = append(passing, candidates[i]), append(together, made[i])
		}
	}
	if len(passing) == 0 {
		return false
	}
	var sums []Candidate
	for n := len(together); n > 1; n = n * 2 / 3 {
		if sum, ok := r.candidate(r.best.Program, together[:n]); ok {
			sums = append(sums, sum)
		}
	}
	if len(sums) > 0 {
		for i, passed := range r.test(sums) {
			if passed {
				passing = append(passing, sums[i])
			}
		}
	}
	r.best = slices.MinFunc(passing, func(a, b Candidate) int { return a.size.compare(b.size) })
	return true
}

// candidate returns a copy of p with the edits made, if that is new, valid and smaller.
func (r *reducer) candidate(p *program.Program, edits []edit) (c Candidate, ok bool) {
	for _, edit := range edits {
		defer edit()()
	}
	defer flatten(p)()
	c.Source = p.String()
	if c.size = sizeOf(p, c.Source); r.tried[c.Source] || len(edits) > 0 && c.size.compare(r.best.size) >= 0 {
		return c, false
	}
	r.tried[c.Source] = true
	for name := range freeNames(p) {
		if !r.globals[name] && !simpleGlobals[name] {
			return c, false
		}
	}
	var err error
	c.Program, err = program.Parse(p.Name, c.Source)
	// An await that is hoisted to the top would make a script a module.
	return c, err == nil && (p.Setup.Module || !c.Setup.Module)
}
