package loop

import (
	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// A Job is a microtask, whose Depth counts the jobs in a row that led to it.
type Job struct {
	js.Job
	Depth int
	// direct says that a function of the program's was running when the job was queued.
	direct bool
}

// beginJob marks the start of a callback that nothing may interrupt.
func (l *Loop) beginJob(op step.Op, depth int) {
	l.current.Job++
	l.current.JobOp, l.current.Depth, l.jobWork = op, depth, l.Work
}

// BeginCallback marks the start of one of the current task's own callbacks.
func (l *Loop) BeginCallback() { l.beginJob(l.current.TaskOp, 0) }

// NewJob returns a job that follows from the current one.
func (l *Loop) NewJob(job js.Job) Job {
	l.Spend(10)
	return Job{job, l.current.Depth + 1, l.InFunction()}
}

// Enqueue queues a microtask.
func (l *Loop) Enqueue(job js.Job) {
	l.Mark(step.QueueJob, 0)
	if len(l.Microtasks) == 0 {
		l.Microtasks = l.room[:0]
	}
	l.Microtasks = append(l.Microtasks, l.NewJob(job))
	l.Mark(step.QueuedJobs, step.Amount(len(l.Microtasks)))
}

func (l *Loop) queueMicrotask(_ js.Value, args js.Args) js.Value {
	callback := l.NeedCallable(args.At(0))
	l.Enqueue(js.Job{Op: step.Microtask, At: l.At, Callback: callback, Run: func() { l.MarkResult(l.Call(callback, nil)) }})
	l.Note(step.QueueMicrotask)
	return nil
}

// RunOldest takes the first job from a queue and runs it.
func (l *Loop) RunOldest(queue *[]Job) js.Completion {
	job := (*queue)[0]
	(*queue)[0], *queue = Job{}, (*queue)[1:]
	l.At = job.At
	l.beginJob(job.Op, job.Depth)
	l.Note(job.Op)
	l.Mark(step.Job, 0)
	l.Mark(step.JobChain, step.Amount(job.Depth))
	alone, changes := len(*queue) == 0, l.Changes()
	c := l.Try(func() js.Value { job.Run(); return nil })
	if alone && l.Watched() {
		l.checkJobRepeats(job, *queue, changes)
	}
	return c
}

// Drain runs microtasks until there are none, and reports whether there were any.
func (l *Loop) Drain() bool {
	if len(l.Microtasks) == 0 {
		return false
	}
	l.Draining = true
	for len(l.Microtasks) > 0 {
		if c := l.RunOldest(&l.Microtasks); c.Threw() {
			l.Host.Report(c.Value)
		}
	}
	l.Draining = false
	l.BeginCallback()
	l.Note(step.Drained)
	return true
}
