package triage

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
)

// For one feature at most mostAfresh programs get an engine each, within freshShare of the time that is left.
const mostAfresh, freshShare = 128, 0.1

// surveyAfresh is for a fault that batches hide, and of which the survey therefore says nothing.
// It runs the written programs of its feature again, each by itself, and examines those that now fail.
func (x *Examiner) surveyAfresh(ctx context.Context, feature program.Features) error {
	if x.afresh.Has(feature) {
		return nil
	}
	x.afresh |= feature
	passed := slices.DeleteFunc(x.writtenAnswers(), func(a answer) bool { return !a.Legal() || !a.Script.Uses.Has(feature) })
	answers, err := x.answer(ctx, trial.Sweep{
		Count: min(len(passed), mostAfresh), End: trial.Share(ctx, freshShare),
		Subject: func(i int) *trial.Subject {
			alone := *passed[i].Subject
			alone.Script.Alone = true
			return &alone
		},
	})
	if err != nil {
		return err
	}
	for _, a := range answers {
		if a.Violates() && a.Departure == 0 {
			x.queue = append(x.queue, queued{a.failure(), x.evidence.Fail(a.facts, effect(a.Outcome)), true})
		}
	}
	return x.examineQueue(ctx)
}
