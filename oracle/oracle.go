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
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A Prediction is the idealised run of a program: code takes no time, and the
// earliest deadline goes first.
type Prediction struct {
	Lines []string
	Ops   Ops
	// Elapsed is the time on the loop's clock at the end.
	Elapsed        time.Duration
	work           int
	clockDependent bool
}

// Uncaught reports whether the run left an exception uncaught or a rejection unhandled.
func (p Prediction) Uncaught() bool { return leavesUncaught(p.Ops) }

func leavesUncaught(ops Ops) bool { return ops.Has(step.Uncaught) || ops.Has(step.Unhandled) }

// Predict returns the idealised run. With an error, it has the lines up to there.
func Predict(p *program.Program, host program.Host) (Prediction, error) {
	return PredictContext(context.Background(), p, host)
}

// PredictContext is like Predict, but once ctx ends it stops and returns ctx's error.
func PredictContext(ctx context.Context, p *program.Program, host program.Host) (Prediction, error) {
	s := newSearch(ctx, p, host)
	defer s.close()
	prediction, err := s.predict()
	return prediction, cmp.Or(ctx.Err(), err)
}

func (s *search) predict() (Prediction, error) {
	outcome := s.follow(nil)
	const century = 100 * 365 * 24 * 3600e3 // which a Duration can hold
	elapsed := time.Duration(min(outcome.Now, century) * float64(time.Millisecond))
	return Prediction{texts(outcome.Lines), outcome.Ops, elapsed, outcome.Work, outcome.ClockDependent}, outcome.Err
}

// A Forecast is a prediction, with the answers of Ambiguous and Portable.
type Forecast struct {
	Prediction
	Ambiguous, Portable bool
}

// Survey is Predict, Ambiguous and Portable for the cost of one.
func Survey(p *program.Program, host program.Host) (Forecast, error) {
	s := newSearch(context.Background(), p, host)
	defer s.close()
	prediction, err := s.predict()
	if err != nil {
		return Forecast{Prediction: prediction}, err
	}
	path := slices.Clone(s.path)
	portable := !prediction.clockDependent && s.portable(path, prediction.Lines)
	s.path = path
	return Forecast{prediction, s.ambiguous(prediction.Lines), portable}, nil
}

// Resembles reports whether variant, an edit of the predicted program, is as sound as that.
// It is seen to end about as soon, in the idealised order and in those next to it, and it
// has no kind of error and no need of the clock that was not there before.
func (p Prediction) Resembles(variant *program.Program, host program.Host) bool {
	s := newSearch(context.Background(), variant, host)
	defer s.close()
	s.settings.MaxWork = min(2*p.work+60_000, js.MaxWork)
	outcome := s.follow(nil)
	added := outcome.Ops.Without(p.Ops)
	if outcome.Err != nil || leavesUncaught(added) || added.Has(step.EngineError) || outcome.ClockDependent && !p.clockDependent {
		return false
	}
	orders := 2
	if outcome.Ops.Has(step.SetInterval) { // which is what an edit most often leaves running
		orders = 32
	}
	return s.neighboursEnd(orders)
}

// neighboursEnd reports whether the first so many neighbours of the idealised run all end.
func (s *search) neighboursEnd(orders int) bool {
	for outcome := range s.neighbours {
		orders--
		if outcome.Err != nil || orders == 0 {
			return outcome.Err == nil
		}
	}
	return true
}

// IsUnfinished reports whether err says that a program never ends, or is too long to run to its end.
func IsUnfinished(err error) bool { return errors.As(err, new(*loop.Unfinished)) }

// IsEndless reports whether err says that a program is known never to end.
func IsEndless(err error) bool {
	var unfinished *loop.Unfinished
	return errors.As(err, &unfinished) && unfinished.Endless
}

// Enumerate returns up to limit legal outputs, the predicted one first, and
// reports whether those are all.
func Enumerate(p *program.Program, host program.Host, limit int) (outputs [][]string, complete bool, err error) {
	s := newSearch(context.Background(), p, host)
	defer s.close()
	return s.enumerate(limit)
}

func (s *search) enumerate(limit int) (outputs [][]string, complete bool, err error) {
	seen := map[string]bool{}
	complete = s.explore(goal{open: true}, func(outcome loop.Outcome) bool {
		lines := texts(outcome.Lines)
		key := strings.Join(append(lines, ""), "\n")
		if err = outcome.Err; err == nil && !seen[key] {
			s.keep(key)
			seen[key], outputs = true, append(outputs, lines)
		}
		return err == nil && len(outputs) <= limit
	})
	if s.cutShort(err) && len(outputs) > 0 {
		err = nil
	}
	return outputs[:min(limit, len(outputs))], complete, err
}

// Ambiguous reports whether p is seen to have more than one legal output. It looks
// first at the runs that differ from the idealised one in a single choice.
func Ambiguous(p *program.Program, host program.Host) bool {
	s := newSearch(context.Background(), p, host)
	defer s.close()
	return s.ambiguous(texts(s.follow(nil).Lines))
}

// ambiguous follows the idealised run, which printed the given lines.
func (s *search) ambiguous(ideal []string) bool {
	end := s.budget.Spent + searchWork/10
	for outcome := range s.neighbours {
		if !s.cutShort(outcome.Err) && !slices.Equal(texts(outcome.Lines), ideal) {
			return true
		}
		if s.budget.Spent > end {
			return false
		}
	}
	if !s.branches || !s.mayGoOn() {
		return false
	}
	outputs, _, _ := s.enumerate(2)
	return len(outputs) > 1
}

// Portable reports whether p neither prints nor branches on things that differ from
// run to run, such as the time or the ids of timers.
func Portable(p *program.Program, host program.Host) bool {
	s := newSearch(context.Background(), p, host)
	defer s.close()
	outcome := s.follow(nil)
	return !outcome.ClockDependent && s.portable(s.path, texts(outcome.Lines))
}

// Allowed returns the lines that may come after the given ones, and reports
// whether the output may also end there.
func Allowed(p *program.Program, host program.Host, prefix []string, taken program.Deviations) (next []string, mayEnd bool) {
	s := newSearch(context.Background(), p, host)
	defer s.close()
	s.settings.Deviations = taken | program.NodeVersions
	seen := map[string]bool{}
	s.explore(goal{lines: prefix, open: true, oneMore: true}, func(outcome loop.Outcome) bool {
		if len(outcome.Lines) <= len(prefix) {
			mayEnd = mayEnd || outcome.Err == nil
		} else if line := outcome.Lines[len(prefix)].Text; !seen[line] {
			s.keep(line)
			seen[line], next = true, append(next, line)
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
