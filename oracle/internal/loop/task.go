package loop

import (
	"cmp"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A Task is something that the loop can run in one turn.
type Task struct {
	Op step.Op
	// At is where the task was asked for, and Callback is what it calls first, if known.
	At       program.Pos
	Callback js.Value
	// Due, then Serial, order the tasks of the idealised run.
	Due    float64
	Serial int
	// NotBefore is the earliest time on the engine's clock at which the task can run.
	NotBefore float64
	// Alone says that the task does nothing but call Callback and let other tasks run.
	Alone bool
	Run   func()

	// readings and floor are those of the clock when the task was made.
	readings int
	floor    float64
}

// Compare orders tasks as the idealised run takes them.
func (t *Task) Compare(other *Task) int {
	return cmp.Or(cmp.Compare(t.Due, other.Due), cmp.Compare(t.Serial, other.Serial))
}

// Inert reports whether running t now or later makes no difference.
func (t *Task) Inert() bool { return t.Alone && js.Inert(t.Callback) }

// NewTask returns a task that the idealised run takes after the given delay.
func (l *Loop) NewTask(op step.Op, delay float64, callback js.Value, run func()) Task {
	l.Spend(20)
	l.serial++
	return Task{Op: op, At: l.At, Callback: callback, Due: l.Now + delay, Serial: l.serial, Run: run, readings: l.Readings, floor: l.Floor}
}

func (l *Loop) runTask(t *Task) {
	l.Spend(10)
	if !t.Inert() {
		l.advanceTo(t)
	}
	l.turnWork, l.At = l.Work, t.At
	l.current.Turn++
	l.current.TaskOp = t.Op
	l.beginJob(t.Op, 0)
	changes := l.Changes()
	t.Run()
	if l.Watched() {
		l.checkTaskRepeats(t, changes)
	}
}
