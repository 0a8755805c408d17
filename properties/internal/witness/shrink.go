package witness

import (
	"context"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/gen/shrink"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

// longLines is the length from which a program is first shrunk by likely candidates only.
const longLines = 12

func (q *inquiry) reduce(ctx context.Context) {
	if q.dropRuler(ctx) {
		return
	}
	if labels := q.partingLabels(); q.isLong() && labels != nil {
		q.leap(ctx, labels)
	}
	if q.isLong() {
		q.shrink(ctx, nil, q.partingLabels())
	}
	q.shrink(ctx, nil, nil)
	q.Needs = q.Facts
	q.addRuler(ctx)
}

func (q *inquiry) isLong() bool { return strings.Count(q.Script.Source, "\n") > longLines }

func withPrefix(prefix []program.Stmt, p *program.Program) *program.Program {
	whole := *p
	whole.Body = slices.Concat(prefix, p.Body)
	return &whole
}

func withoutPrefix(statements int, p *program.Program) *program.Program {
	rest := *p
	rest.Body = rest.Body[statements:]
	return &rest
}

// shrink reduces the program, all but the given statements that it begins with. It tries
// only the candidates that still have the given texts.
func (q *inquiry) shrink(ctx context.Context, prefix []program.Stmt, texts []string) {
	sound, err := oracle.PredictContext(ctx, q.Program, q.bench.Host)
	if err != nil {
		return
	}
	times := q.runsPerCandidate()
	kept := map[string]*trial.Failure{}
	small := shrink.Reduce(ctx, withoutPrefix(len(prefix), q.Program), q.width(times), func(candidates []shrink.Candidate) []bool {
		var subjects []*trial.Subject
		var places []int
		for i, c := range candidates {
			v := q.Variant(c.Program, c.Source)
			if len(prefix) > 0 {
				v = q.beside(prefix, c.Program)
			}
			if ctx.Err() == nil && containsAll(c.Source, texts) && q.mayShow(ctx, v, sound) {
				subjects, places = append(subjects, v), append(places, i)
			}
		}
		passed := make([]bool, len(candidates))
		for i, f := range q.try(ctx, subjects, times) {
			if f != nil {
				passed[places[i]], kept[candidates[places[i]].Source] = true, f
			}
		}
		return passed
	})
	if f := kept[small.String()]; f != nil {
		q.Failure = f
	}
}

// try returns a failure or nil for each candidate. A transformer may refuse an odd one, which is no reason to end the campaign.
func (q *inquiry) try(ctx context.Context, candidates []*trial.Subject, times int) []*trial.Failure {
	before := q.err
	shown, _ := q.failing(ctx, candidates, times)
	q.err = before
	return shown
}

func (q *inquiry) beside(prefix []program.Stmt, p *program.Program) *trial.Subject {
	whole := withPrefix(prefix, p)
	return q.Variant(whole, whole.String())
}

// mayShow asks the oracle whether a candidate is safe to run, and worth it.
func (q *inquiry) mayShow(ctx context.Context, candidate *trial.Subject, sound oracle.Prediction) bool {
	b := q.bench
	return candidate.Script.Uses&^(b.Features|q.Script.Uses) == 0 &&
		len(b.Missed(candidate)) <= len(b.Missed(q.Subject)) &&
		sound.Resembles(candidate.Program, b.Host) &&
		(q.guide.Takes == nil || q.guide.Takes(oracle.FactsOf(ctx, candidate.Program, b.Host)))
}

func (q *inquiry) runsPerCandidate() int {
	if !q.Race() {
		return 1
	}
	return racingRuns * min(3, 1+q.Tries/(4*max(1, q.Repeats)))
}

// width returns how many candidates to try at once.
func (q *inquiry) width(times int) int {
	if q.Trace.End == program.Flooded { // each flood keeps a core busy, and a batch that is cut short is lost
		return 8
	}
	return max(8, 96/times)
}
