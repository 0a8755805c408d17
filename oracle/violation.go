package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A Violation says how a trace breaks the standards.
type Violation struct {
	Rule Rule
	// Legal counts the trace's first lines that are legal.
	Legal int
	// Expected is a legal output that begins with those lines.
	Expected []string
	// Summary says in one sentence what went wrong there.
	Summary string
}

// earlyTimer describes a trace whose order is legal, but whose times are not.
func (s *search) earlyTimer(trace program.Trace, at int) *Violation {
	v := &Violation{Rule: TimerEarly, Legal: at, Expected: trace.Lines}
	reason := "before its timer's delay had passed"
	if s.fitsAnyTimerOrder(goal{lines: trace.Lines, stamps: trace.Stamps}) {
		v.Rule, reason = TimerOrder, "which fits only if timers ran out of order"
	}
	v.Summary = fmt.Sprintf("%q was printed after %.1f ms, %s", trace.Lines[at], trace.Stamps[at], reason)
	return v
}

// diagnose finishes the run that came nearest to the observed lines, and names the
// rule by where the two part.
func (s *search) diagnose(trace program.Trace) (Judgement, error) {
	observed, nearest := trace.Lines, s.furthest
	s.settings.Deviations = nearest.deviations
	outcome := s.follow(nearest.path)
	lines := slices.Clone(outcome.Lines)
	v := &Violation{Expected: texts(lines)}
	if outcome.Err != nil {
		return Judgement{}, outcome.Err
	}
	v.Legal = commonPrefix(v.Expected, observed)
	j := Judgement{Verdict: Violates, Deviations: nearest.deviations, Ops: outcome.Ops, Violation: v}
	if !s.portable(s.path, v.Expected) {
		return undecided("what the program prints depends on the id of a timer, or on something else that no standard fixes"), nil
	}
	if !s.endsWith(outcome, trace.Status) {
		v.Rule, v.Summary = Crash, fmt.Sprintf("the engine exited with status %d, which the program gives it no reason to", trace.Status)
		return j, nil
	}
	v.Rule, v.Summary = parting{lines, v.Expected[v.Legal:], observed[v.Legal:], v.Legal}.explain()
	timers := outcome.Ops.Has(step.Timeout) || outcome.Ops.Has(step.Interval)
	if v.Rule != TimerOrder && timers && s.fitsAnyTimerOrder(goal{lines: observed}) {
		v.Rule, v.Summary = TimerOrder, fmt.Sprintf("line %d can only be explained by timers that ran out of order", v.Legal+1)
	}
	return j, nil
}

// fitsAnyTimerOrder reports whether timers out of order would explain a violation.
// When they print nothing, or print alike, only some later effect shows.
func (s *search) fitsAnyTimerOrder(g goal) (fits bool) {
	s.settings.AnyTimerOrder = true
	s.exploreWithin(searchWork/50+searchRuns*s.longest, g, func(outcome loop.Outcome) bool {
		fits = outcome.Err == nil
		return false
	})
	return fits
}

// A parting is the place where a trace leaves the expected run.
type parting struct {
	lines []loop.Line
	// expected and observed are the lines from there on.
	expected, observed []string
	at                 int
}

func count(lines []string, line string) (n int) {
	for _, other := range lines {
		if other == line {
			n++
		}
	}
	return n
}

func label(line string) string {
	first, _, _ := strings.Cut(line, " ")
	return first
}

// isRepeated reports whether both outputs have a line, however often.
func (p parting) isRepeated(line string) bool {
	before := slices.Contains(texts(p.lines[:p.at]), line)
	return before || slices.Contains(p.expected, line) && slices.Contains(p.observed, line)
}

func (p parting) explain() (Rule, string) {
	lost := len(p.expected) > 0 && count(p.observed, p.expected[0]) < count(p.expected, p.expected[0])
	extra := len(p.observed) > 0 && count(p.expected, p.observed[0]) < count(p.observed, p.observed[0])
	printed := map[string]bool{}
	for _, line := range p.observed {
		printed[line] = true
	}
	replaced := slices.IndexFunc(p.expected, func(line string) bool {
		return extra && label(line) == label(p.observed[0]) && !printed[line]
	})
	switch {
	case replaced >= 0:
		return WrongValue, fmt.Sprintf("%q was printed in place of %q", p.observed[0], p.expected[replaced])
	case lost && extra:
		return WrongValue, fmt.Sprintf("%q was printed, and %q was not", p.observed[0], p.expected[0])
	case lost && p.isRepeated(p.expected[0]):
		return LostCallback, fmt.Sprintf("%q was printed too few times", p.expected[0])
	case lost:
		return LostCallback, fmt.Sprintf("%q was never printed", p.expected[0])
	case extra && p.isRepeated(p.observed[0]):
		return ExtraCallback, fmt.Sprintf("%q was printed too many times", p.observed[0])
	case extra:
		return ExtraCallback, fmt.Sprintf("%q was printed, which should not have run", p.observed[0])
	case len(p.expected) == 0 || len(p.observed) == 0:
		return WrongValue, "the output is not one that the program can print"
	}
	due, early := p.lines[p.at], p.lines[p.at+slices.Index(p.expected, p.observed[0])]
	rule, reason := p.orderRule(due, early)
	return rule, fmt.Sprintf("%q came before %q, %s", early.Text, due.Text, reason)
}

// orderRule names the rule by which due comes before early.
func (p parting) orderRule(due, early loop.Line) (Rule, string) {
	var before loop.Line
	if p.at > 0 {
		before = p.lines[p.at-1]
	}
	switch {
	case due.Job == early.Job && due.Listener > 0 && early.Listener > 0 && due.Listener != early.Listener:
		return ListenerOrder, "though its listener or observer is called later"
	case due.Job == early.Job:
		return RunToCompletion, "against the order of the code"
	case due.Job == before.Job || due.Turn == early.Turn && due.Depth == 0 && early.Depth > 0:
		return RunToCompletion, "though the code that prints that was still running"
	case due.Turn != early.Turn && due.Turn == before.Turn && due.Depth > 0:
		return MicrotaskCheckpoint, "from a later task, though the microtask queue was not yet empty"
	case due.Turn != early.Turn && due.Turn == before.Turn:
		return TaskOrder, "from a later task, though the task before it had more to do"
	case due.Turn != early.Turn && sourceRule(due.TaskOp, early.TaskOp) == TimerOrder:
		return TimerOrder, "though its timer has to wait for an earlier one"
	case due.Turn != early.Turn && due.TaskOp == early.TaskOp:
		return sourceRule(due.TaskOp, early.TaskOp), "though its task was queued later"
	case due.Turn != early.Turn:
		return sourceRule(due.TaskOp, early.TaskOp), fmt.Sprintf("though %s may not run before %s here", early.TaskOp.Subject(), due.TaskOp.Subject())
	case early.Depth == 0 && due.Depth == 0 && due.Listener > 0 && due.TaskOp != step.Unhandled:
		return ListenerOrder, "though its listener is called later"
	case early.Depth == 0 && due.Depth == 0:
		return sourceRule(due.TaskOp, early.TaskOp), "though its callback comes later in the same task"
	case early.Depth == 0:
		return MicrotaskCheckpoint, "though a microtask checkpoint lies between them"
	case due.JobOp == step.Tick || early.JobOp == step.Tick:
		return NextTickOrder, "against the order of Node's two queues"
	}
	return JobOrder, "whose microtask is queued first"
}

func sourceRule(due, early step.Op) Rule {
	switch max(due, early) {
	case step.Immediate, step.FileRead, step.SkippedDrain:
		return PhaseOrder
	case step.PortMessage, step.WindowMessage:
		return MessageOrder
	case step.Unhandled, step.HandledLate:
		return RejectionOrder
	case step.Timeout, step.Interval, step.AbortTimeout:
		return TimerOrder
	}
	return TaskOrder
}
