// Package oracle is the reference event loop. It runs a program by the standards,
// and says which orders of output they allow.
//
// A program has a set of legal outputs: promise jobs are fully ordered, but timers
// only partly, and the choice between sources of tasks is free. Predict gives the
// likeliest member of the set, Enumerate lists it, and Judge tests a trace against it.
//
// The oracle runs a subset of JavaScript, which docs/language.md lists. For anything
// else its functions return a *program.Error that names the thing and its place. They
// are safe for concurrent use, and do not change the program.
package oracle

import (
	"errors"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A Prediction is the idealised run of a program: code takes no time, and the
// earliest deadline goes first.
type Prediction struct {
	Lines []string
	Ops   Ops
	work  int
}

// Uncaught reports whether the run left an exception uncaught or a rejection unhandled.
func (p Prediction) Uncaught() bool { return p.Ops.Has(step.Uncaught) || p.Ops.Has(step.Unhandled) }

// Predict returns the idealised run. With an error, it has the lines up to there.
func Predict(p *program.Program, host program.Host) (Prediction, error) {
	s := newSearch(p, host)
	defer s.close()
	outcome := s.follow(nil)
	return Prediction{texts(outcome.Lines), outcome.Ops, outcome.Work}, outcome.Err
}

// Resembles reports whether variant, an edit of the predicted program, is as sound as
// that: it ends about as soon, and has no kind of error that was not there before.
func (p Prediction) Resembles(variant *program.Program, host program.Host) bool {
	s := newSearch(variant, host)
	defer s.close()
	s.settings.MaxWork = 2*p.work + 10_000
	outcome := s.follow(nil)
	added := outcome.Ops.Without(p.Ops)
	return outcome.Err == nil && !added.Has(step.Uncaught) && !added.Has(step.Unhandled) && !added.Has(step.EngineError)
}

// IsEndless reports whether err says that a program never ends.
func IsEndless(err error) bool { return errors.As(err, new(*loop.Endless)) }

// Enumerate returns up to limit legal outputs, the predicted one first, and
// reports whether those are all.
func Enumerate(p *program.Program, host program.Host, limit int) (outputs [][]string, complete bool, err error) {
	s := newSearch(p, host)
	defer s.close()
	seen := map[string]bool{}
	complete = s.explore(goal{open: true}, func(outcome loop.Outcome) bool {
		lines := texts(outcome.Lines)
		key := strings.Join(append(lines, ""), "\n")
		if err = outcome.Err; err == nil && !seen[key] {
			seen[key], outputs = true, append(outputs, lines)
		}
		return err == nil && len(outputs) <= limit
	})
	return outputs[:min(limit, len(outputs))], complete, err
}

// Ambiguous reports whether p is seen to have more than one legal output. It looks
// first at the runs that differ from the idealised one in a single choice.
func Ambiguous(p *program.Program, host program.Host) bool {
	s := newSearch(p, host)
	defer s.close()
	var ideal []string
	s.explore(goal{open: true}, func(outcome loop.Outcome) bool { ideal = texts(outcome.Lines); return false })
	path, work := slices.Clone(s.path), 0
	for i, point := range path {
		for _, other := range point.untried {
			outcome := s.follow(append(slices.Clone(path[:i]), choice{taken: other}))
			if !slices.Equal(texts(outcome.Lines), ideal) {
				return true
			}
			if work += outcome.Work; work > searchWork/10 {
				return false
			}
		}
	}
	outputs, _, _ := Enumerate(p, host, 2)
	return len(outputs) > 1
}

// Portable reports whether what p prints is free of things that differ from run to
// run, such as the time or the ids of timers.
func Portable(p *program.Program, host program.Host) bool {
	s := newSearch(p, host)
	defer s.close()
	return s.portable(nil, texts(s.follow(nil).Lines))
}

// Allowed returns the lines that may come after the given ones, and reports
// whether the output may also end there.
func Allowed(p *program.Program, host program.Host, prefix []string, taken program.Deviations) (next []string, mayEnd bool) {
	s := newSearch(p, host)
	defer s.close()
	s.settings.Deviations = taken
	s.explore(goal{lines: prefix, open: true, oneMore: true}, func(outcome loop.Outcome) bool {
		if len(outcome.Lines) == len(prefix) {
			mayEnd = mayEnd || outcome.Err == nil
		} else if line := outcome.Lines[len(prefix)].Text; !slices.Contains(next, line) {
			next = append(next, line)
		}
		return true
	})
	return next, mayEnd
}

func texts(lines []loop.Line) []string {
	list := make([]string, len(lines))
	for i, line := range lines {
		list[i] = line.Text
	}
	return list
}
