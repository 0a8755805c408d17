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

// leapRatio is how much smaller each program that the engine is asked about is than the last.
const leapRatio = 0.88

// leap shrinks in the oracle alone, towards what the lines with the given labels depend on. The
// fault is lost at some point of the way, so the engine runs a few programs from along it.
func (q *inquiry) leap(ctx context.Context, labels []string) {
	var tried []*trial.Subject
	last := len(q.Script.Source)
	for _, smaller := range q.shrinkInOracle(ctx, labels) {
		if size := len(smaller.Script.Source); float64(size) <= leapRatio*float64(last) {
			tried, last = append(tried, smaller), size
		}
	}
	for _, f := range q.try(ctx, tried, q.runsPerCandidate()) {
		if f != nil {
			q.Failure = f
		}
	}
}

// shrinkInOracle returns ever smaller programs, which all print the same lines under the given labels.
func (q *inquiry) shrinkInOracle(ctx context.Context, labels []string) (way []*trial.Subject) {
	sound, err := oracle.PredictContext(ctx, q.Program, q.bench.Host)
	if err != nil {
		return nil
	}
	wanted := labelled(sound.Lines, labels)
	keeps := func(p *program.Program) bool {
		predicted, err := oracle.PredictContext(ctx, p, q.bench.Host)
		return err == nil && slices.Equal(labelled(predicted.Lines, labels), wanted)
	}
	shrink.Reduce(ctx, q.Program, 1, func(candidates []shrink.Candidate) []bool {
		c := candidates[0]
		v := q.Variant(c.Program, c.Source)
		kept := containsAll(c.Source, labels) && q.mayShow(ctx, v, sound) && keeps(c.Program)
		if kept {
			way = append(way, v)
		}
		return []bool{kept}
	})
	return way
}

// label returns the string literal that a line is likely to begin with.
func label(line string) string {
	word, _, _ := strings.Cut(line, " ")
	return "'" + word + "'"
}

func labelled(lines, labels []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !slices.Contains(labels, label(line)) })
}

func containsAll(source string, texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(source, text) })
}

// partingLabels returns the labels of the first wrong line, and of the line that was due.
func (q *inquiry) partingLabels() (labels []string) {
	legal := q.Violation.Legal
	for _, lines := range [][]string{q.Violation.Expected, q.Trace.Lines} {
		if legal < len(lines) && strings.Contains(q.Script.Source, label(lines[legal])) {
			labels = append(labels, label(lines[legal]))
		}
	}
	return labels
}
