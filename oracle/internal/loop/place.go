package loop

import "github.com/loopcheck/loopcheck/oracle/internal/step"

// Place returns the traits of any step that is taken now: in which kind of task, job and function.
func (l *Loop) Place() step.Traits {
	traits := l.Inside() | turnTraits(l.current)
	switch {
	case l.current.Depth == 0:
		traits |= step.OutsideJobs
	case l.current.JobOp == step.Tick:
		traits |= step.InTick
	default:
		traits |= step.InMicrotask
	}
	if l.current.Listener > 0 {
		traits |= step.InListener
	}
	if len(l.Microtasks) > 0 {
		traits |= step.WhileJobsWait
	}
	return traits
}

func turnTraits(at Line) step.Traits {
	switch at.TaskOp {
	case step.Script:
		return step.InScript
	case step.Timeout:
		return step.InTask | step.InTimer
	case step.Interval:
		return step.InTask | step.InTimer | step.InInterval
	case step.Immediate:
		return step.InTask | step.InImmediate
	}
	return step.InTask
}

// EnterListener marks the start of a listener or an observer, and returns what marks its end.
func (l *Loop) EnterListener() (leave func()) {
	outer := l.current.Listener
	l.listenerCalls++
	l.current.Listener = l.listenerCalls
	return func() { l.current.Listener = outer }
}
