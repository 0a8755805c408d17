package triage

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/gen/small"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
	"github.com/loopcheck/loopcheck/properties/internal/reference"
	"github.com/loopcheck/loopcheck/properties/internal/trial"
	"github.com/loopcheck/loopcheck/properties/internal/witness"
)

// A scan goes on through the reference sequence from the end of the survey, in blocks.
const scanBlock, scanLimit = 512, 4096

// surveyShare is how much of the time that is left the examiner may spend on running the survey.
const surveyShare = 0.4

// A survey is the engine's answers to the start of the reference sequence, which are the evidence for every trigger.
type survey struct {
	// answers holds what the campaign has run already, and after the survey all of it.
	answers map[int]answer
	// weighed holds those of them that are in the evidence.
	weighed             map[int]bool
	previewed, surveyed bool
	evidence            cause.Evidence
	// queue holds the failures of the reference sequence that have yet to be looked at, in its order.
	queue []queued
	// sample holds the facts of generated programs, to tell how many of them take a trigger.
	sample  []*oracle.Facts
	scanned int
	// afresh holds the features whose written programs have been run in fresh engines too.
	afresh program.Features
	// halfShrunk holds the failure that was being examined when the time ran out.
	halfShrunk map[*trial.Subject]witness.Witness
	// flukes holds the programs whose crash or hang did not recur.
	flukes map[*trial.Subject]bool
	// sketches holds causes that were told apart without the engine.
	sketches []*cause.Cause
}

type answer struct {
	*trial.Subject
	trial.Outcome
	// facts are those before the violation, if there is one.
	facts *oracle.Facts
}

// A queued failure is number n of the evidence, if it is there.
type queued struct {
	*trial.Failure
	n          uint
	inEvidence bool
}

// Record saves running a program of the reference sequence again. It must be called before Review or Explain.
func (x *Examiner) Record(subject *trial.Subject, o trial.Outcome, facts *oracle.Facts) {
	x.answers[subject.Origin.Index] = answer{subject, o, facts}
}

func (x *Examiner) isWritten(origin trial.Origin) bool {
	return origin.Reference && x.reference.Written(origin.Index)
}

// Preview examines the best supported cause of the survey's quick programs, so that a first
// finding need not wait for the slow ones. Accepted faults need all of the evidence at once.
func (x *Examiner) Preview(ctx context.Context) error {
	if x.previewed || x.surveyed || len(x.faults) > 0 {
		return nil
	}
	x.previewed = true
	if err := x.complete(ctx, 0, x.reference.Opening(), trial.Share(ctx, surveyShare), x.reference.Quick); err != nil {
		return err
	}
	x.weigh(ctx, x.reference.Quick)
	q, suspected, _ := x.nextQueued()
	if suspected == nil || q.Broke() { // each run of a hang has to wait
		return nil
	}
	_, err := x.examine(ctx, q.Failure, suspected)
	return err
}

// runSurvey starts no batch after end. The evidence is then what there is.
func (x *Examiner) runSurvey(ctx context.Context, end time.Time) error {
	if x.surveyed {
		return nil
	}
	x.surveyed = true
	every := func(*trial.Subject) bool { return true }
	defer x.weigh(ctx, every) // what has been answered is evidence, however the run ends
	if err := x.complete(ctx, 0, x.reference.Opening(), end, every); err != nil {
		return err
	}
	if err := x.reference.LoadPuzzles(ctx); err != nil {
		return err
	}
	return x.complete(ctx, x.reference.Opening(), x.reference.Survey(), end, every)
}

// complete records the answers that a part of the survey still lacks.
func (x *Examiner) complete(ctx context.Context, from, to int, end time.Time, wanted func(*trial.Subject) bool) error {
	answers, err := x.ask(ctx, from, to, end, func(s *trial.Subject) bool { return x.answers[s.Origin.Index].Subject == nil && wanted(s) })
	for _, a := range answers {
		x.Record(a.Subject, a.Outcome, a.facts)
	}
	return err
}

// ask runs the wanted programs of a part of the reference sequence.
func (x *Examiner) ask(ctx context.Context, from, to int, end time.Time, wanted func(*trial.Subject) bool) ([]answer, error) {
	return x.answer(ctx, trial.Sweep{
		Count: to - from, End: end, Blocks: true,
		Subject: func(i int) *trial.Subject {
			s := x.reference.At(from + i)
			if s == nil || !wanted(s) || len(x.bench.Missed(s)) > 0 {
				return nil
			}
			return s
		},
	})
}

// answer runs a sweep of programs from the reference sequence, and returns their answers in order.
func (x *Examiner) answer(ctx context.Context, sweep trial.Sweep) (answers []answer, err error) {
	var mu sync.Mutex
	sweep.Judged = func(batch trial.Batch) {
		for i, o := range batch.Outcomes {
			a := answer{Subject: batch.Subjects[i], Outcome: o}
			if o.Violates() {
				a.facts = x.bench.Failure(context.WithoutCancel(ctx), a.Subject, o).Facts
			}
			mu.Lock()
			answers = append(answers, a)
			mu.Unlock()
		}
	}
	_, err = x.bench.Sweep(ctx, sweep)
	slices.SortFunc(answers, func(a, b answer) int { return cmp.Compare(a.Origin.Index, b.Origin.Index) })
	return answers, err
}

func (a answer) failure() *trial.Failure {
	return &trial.Failure{Subject: a.Subject, Outcome: a.Outcome, Facts: a.facts}
}

func effect(o trial.Outcome) cause.Effect {
	sorted := func(lines []string) []string { return slices.Sorted(slices.Values(lines)) }
	switch {
	case o.Trace.End == program.Crashed:
		return cause.Crashes
	case slices.Equal(sorted(o.Trace.Lines), sorted(o.Violation.Expected)):
		return cause.Reorders
	}
	return cause.Alters
}

// effects allows for any, if the witness has not been seen to fail.
func (f *fault) effects() cause.Effect {
	if f.witness.Failure == nil {
		return cause.Reorders | cause.Alters | cause.Crashes
	}
	return effect(f.witness.Outcome)
}

// weigh turns the wanted answers into evidence.
func (x *Examiner) weigh(ctx context.Context, wanted func(*trial.Subject) bool) {
	ctx = context.WithoutCancel(ctx)
	// Without its ruler a program may pass only because nothing shows the order, so then just the ruled one counts.
	hasRuled := map[string]bool{}
	for _, a := range x.answers {
		if rest, ruled := strings.CutPrefix(a.Script.Source, small.RulerLine); ruled {
			hasRuled[rest] = true
		}
	}
	for _, index := range slices.Sorted(maps.Keys(x.answers)) {
		a := x.answers[index]
		if x.weighed[index] || !wanted(a.Subject) {
			continue
		}
		x.weighed[index] = true
		switch {
		case a.Legal():
			a.facts = oracle.FactsOf(ctx, a.Program, x.bench.Host)
			x.answers[index] = a
			if !hasRuled[a.Script.Source] {
				x.evidence.Pass(a.facts)
			}
		case a.Violates() && a.Departure != 0:
			x.queue = append(x.queue, queued{Failure: a.failure()})
		case a.Violates():
			x.queue = append(x.queue, queued{a.failure(), x.evidence.Fail(a.facts, effect(a.Outcome)), true})
		}
	}
	for len(x.sample) < reference.SampleSize {
		x.sample = append(x.sample, x.wholeFacts(ctx, x.reference.Small()+len(x.sample)))
	}
	for _, found := range x.faults {
		switch {
		case found.cause == nil:
		case found.entry != nil:
			found.cause = x.evidence.Reopen(found.cause.Triggers, found.witness.Needs, found.effects())
		default:
			x.evidence.Account(found.cause)
			x.evidence.Gather(found.cause, x.written(found.crashes))
		}
	}
	x.post()
}

func (x *Examiner) wholeFacts(ctx context.Context, index int) *oracle.Facts {
	if a := x.answers[index]; a.Legal() && a.facts != nil {
		return a.facts
	}
	return oracle.FactsOf(ctx, x.reference.At(index).Program, x.bench.Host)
}

// share returns how many generated programs have some property, to the nearest percent.
func (x *Examiner) share(has func(*oracle.Facts) bool) float64 {
	count := 0.0
	for _, facts := range x.sample {
		if has(facts) {
			count++
		}
	}
	return math.Round(100*count/reference.SampleSize) / 100
}

// written returns the numbers of the queued crashes, or of the other failures, among the
// written programs. Short ones that use few features come first, as they make the plainest witnesses.
func (x *Examiner) written(crashes bool) (numbers []uint) {
	features := func(q queued) int { return bits.OnesCount64(uint64(q.Script.Uses | program.Promises)) }
	length := func(q queued) int { return len(strings.TrimPrefix(q.Script.Source, small.RulerLine)) }
	plainer := func(a, b queued) int { return cmp.Or(features(a)-features(b), length(a)-length(b)) }
	for _, q := range slices.SortedStableFunc(slices.Values(x.queue), plainer) {
		if q.inEvidence && x.isWritten(q.Origin) && crashed(q.Failure) == crashes {
			numbers = append(numbers, q.n)
		}
	}
	return numbers
}

// examineSurvey explains all that fails in the survey.
func (x *Examiner) examineSurvey(ctx context.Context) error {
	if err := x.Preview(ctx); err != nil {
		return err
	}
	if err := x.runSurvey(ctx, trial.Share(ctx, surveyShare)); err != nil {
		return err
	}
	return x.examineQueue(ctx)
}

func (x *Examiner) examineQueue(ctx context.Context) error {
	for !x.satisfied() {
		q, suspected, ok := x.nextQueued()
		if !ok {
			return nil
		}
		if suspected == nil || x.joinEvidence(q.n, q.Failure) == None {
			if _, err := x.examine(ctx, q.Failure, suspected); err != nil {
				return err
			}
		}
		x.dequeue(q)
	}
	return nil
}

// nextQueued takes the best supported of the written programs first, since a cause that is
// explained no longer blurs the evidence on the others. Then come the generated ones, the
// shortest first, and last what a deviation explains, as a fault may only look like one.
func (x *Examiner) nextQueued() (q queued, suspected cause.Trigger, ok bool) {
	for _, q := range slices.Clone(x.queue) {
		if x.board.Explain(q.Failure) != None {
			x.dequeue(q)
		}
	}
	for _, crashes := range []bool{true, false} {
		n, suspected, ok := x.evidence.Suspect(x.written(crashes))
		if ok {
			return x.queue[slices.IndexFunc(x.queue, func(q queued) bool { return q.inEvidence && q.n == n })], suspected, true
		}
	}
	if len(x.queue) == 0 {
		return q, nil, false
	}
	cheaper := func(a, b queued) int {
		return cmp.Or(cmp.Compare(a.Departure, b.Departure), len(a.Script.Source)-len(b.Script.Source))
	}
	return slices.MinFunc(x.queue, cheaper), nil, true
}

func (x *Examiner) dequeue(done queued) {
	x.queue = slices.DeleteFunc(x.queue, func(q queued) bool { return q.Failure == done.Failure })
	if done.inEvidence {
		x.evidence.Dismiss(done.n)
	}
}

// scanFor goes on through the reference sequence until it comes to the witness's cause, and returns its place.
func (x *Examiner) scanFor(ctx context.Context, w witness.Witness) (int, error) {
	for end := trial.Share(ctx, 0.3); x.scanned < scanLimit && (end.IsZero() || time.Now().Before(end)); {
		from, board := x.reference.Survey()+x.scanned, x.board
		x.scanned += scanBlock
		answers, err := x.ask(ctx, from, from+scanBlock, end, func(s *trial.Subject) bool {
			return !board.Steers() || !board.Triggered(oracle.FactsOf(ctx, s.Program, x.bench.Host))
		})
		if err != nil {
			return None, err
		}
		for _, a := range answers {
			if a.Violates() {
				x.queue = append(x.queue, queued{Failure: a.failure()})
			}
		}
		if err := x.examineQueue(ctx); err != nil {
			return None, err
		}
		if place := x.join(w); place != None {
			return place, nil
		}
	}
	return None, nil
}
