package loop

import (
	"fmt"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// Unfinished is the error for a run that was stopped before its end.
type Unfinished struct {
	// Endless says that the run is known to have none. Otherwise it was too long.
	Endless bool
	cause   program.Error
}

func (e *Unfinished) Error() string { return e.cause.Error() }

// endlessChain is the panic of a run whose callbacks follow each other for ever. It names them.
type endlessChain string

const starvingChain = "chain of microtasks, which lets no other task run"

// checkJobRepeats follows a job that was alone in its queue. If it has changed nothing and
// queued itself again, it always will.
func (l *Loop) checkJobRepeats(job Job, queue []Job, changes int) {
	if len(queue) != 1 || l.Changes() != changes {
		return
	}
	next := queue[0]
	if next.direct && next.Op == job.Op && next.Callback == job.Callback && l.IgnoresArguments(job.Callback) {
		panic(endlessChain("an endless " + starvingChain))
	}
}

// checkTaskRepeats follows a turn. If that changed nothing and left only a task like its own,
// twice in a row, it always will. The first may have seen a handle that the program had marked.
func (l *Loop) checkTaskRepeats(t *Task, changes int) {
	repeats := l.repeats + 1
	l.repeats = 0
	if l.Changes() != changes || l.Choices > 1 || t.Op != step.Timeout && t.Op != step.Interval && t.Op != step.Immediate {
		return
	}
	tasks, jobs := l.Host.Pending()
	l.Tick(len(tasks))
	if len(tasks) != 1 || len(jobs) > 0 || tasks[0].Op != t.Op || tasks[0].Callback != t.Callback || !l.IgnoresArguments(t.Callback) {
		return
	}
	l.repeats = repeats
	switch {
	case repeats < 3:
	case t.Op == step.Interval:
		panic(endlessChain("an interval that is never cleared"))
	default:
		panic(endlessChain("an endless chain of tasks"))
	}
}

// endless claims no more than the run has shown: with another clock or order the program may end.
func (l *Loop) endless(file, cause string) error {
	claim := "the program never ends: "
	if l.ClockDependent {
		claim = "the program branches on the clock, and by the idealised one it goes on for ever: "
	} else if l.raced {
		claim = "in this order of its tasks, the program never ends: "
	}
	return &Unfinished{!l.ClockDependent, program.Error{File: file, Pos: l.At, Message: claim + cause}}
}

// tooLong tells why a run used up its work, by where most of that went.
func (l *Loop) tooLong(file string) error {
	var cause string
	switch half := l.Work / 2; {
	case l.jobWork < half:
		cause = "a loop, or data that keeps growing"
	case l.turnWork < half:
		cause = "a " + starvingChain
	case l.Choices > 100:
		cause = fmt.Sprintf("a choice among %d tasks", l.Choices)
	case l.current.TaskOp == step.Interval:
		cause = "an interval that has not been cleared"
	default:
		cause = "a chain of tasks"
	}
	limit := fmt.Sprintf("%d million steps", min(l.Work, js.MaxWork)/1_000_000)
	if len(l.Lines) == program.MaxLines {
		limit = fmt.Sprintf("%d lines", program.MaxLines)
	}
	message := "the program is too long: stopped after " + limit + ", in " + cause
	return &Unfinished{false, program.Error{File: file, Pos: l.At, Message: message}}
}
