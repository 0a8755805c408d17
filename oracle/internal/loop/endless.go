package loop

import (
	"fmt"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// Endless is the error for a program that does not end within the limits.
type Endless struct{ cause program.Error }

func (e *Endless) Error() string { return e.cause.Error() }

// endless tells why a run used up its work, by where most of that went.
func (l *Loop) endless(file string) error {
	var cause string
	switch half := l.Work / 2; {
	case l.jobWork < half:
		cause = "a loop that does not end, or data that keeps growing"
	case l.turnWork < half:
		cause = "an endless chain of microtasks, which lets no other task run"
	case l.current.TaskOp == step.Interval:
		cause = "an interval that is never cleared"
	default:
		cause = "an endless chain of tasks"
	}
	limit := fmt.Sprintf("%d million steps", js.MaxWork/1_000_000)
	if len(l.Lines) == program.MaxLines {
		limit = fmt.Sprintf("%d lines", program.MaxLines)
	}
	return &Endless{program.Error{File: file, Pos: l.At, Message: "the program never ends: " + cause + " (stopped after " + limit + ")"}}
}
