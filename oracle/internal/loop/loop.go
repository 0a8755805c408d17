// Package loop is the part of the event loop that all hosts share: the microtask
// queue, the clocks, and the turn in which one of the ready tasks is chosen.
// It makes no choice itself, but asks a Driver.
package loop

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// A Host adds its APIs and its sources of tasks to the loop.
type Host interface {
	// Install defines the host's globals, once.
	Install()
	// Start forgets the last program, and runs p's first task.
	Start(p *program.Program)
	// Ready appends the tasks that the host's rules allow to run next.
	Ready([]*Task) []*Task
	// Pending returns every task that has yet to run, and any queue of jobs
	// that the host keeps beside the microtasks.
	Pending() ([]*Task, []Job)
	TrackRejection(p *js.Promise, handled bool)
	// Report deals with an exception that nothing caught.
	Report(exception js.Value)
}

// A Driver makes the choices that the standards leave free. It may call Stop.
type Driver interface {
	Pick(ready []*Task) *Task
	// Choose returns a number below n, where 0 is the likeliest case.
	Choose(n int) int
	Printed(line string)
}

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
}

// Before reports whether the idealised run takes t before other.
func (t *Task) Before(other *Task) bool {
	return t.Due < other.Due || t.Due == other.Due && t.Serial < other.Serial
}

// A Job is a microtask, with the number of jobs in a row that led to it.
type Job struct {
	js.Job
	Tick int
}

// A Line is a line of output, and what printed it.
type Line struct {
	Text string
	// Turn and Job number the task and the callback within the run.
	Turn, Job, Tick int
	TaskOp, JobOp   step.Op
}

// Settings are the conditions of one run.
type Settings struct {
	Deviations program.Deviations
	// Crowded says that other programs have timers in the same loop.
	Crowded bool
	// AnyTimerOrder lifts the rule that orders timers, to see whether a trace breaks no other.
	AnyTimerOrder bool
	// Skewed changes all that a program can see but no standard fixes, such as
	// the clock and the ids of timers.
	Skewed bool
	// MaxWork lowers the limit on work, if set.
	MaxWork  int
	Observer func(step.Op)
}

// A Loop runs programs one after another, in one realm.
type Loop struct {
	*js.Machine
	Host Host
	State
	ready []*Task
	// room is where the microtask queue starts each time that it is empty.
	room [256]Job
}

// State is where a run has got to.
type State struct {
	Settings
	Driver
	Clocks
	Lines []Line
	// Consulted holds the deviations that could have changed the run so far.
	Consulted  program.Deviations
	Microtasks []Job
	// Draining is set during a microtask checkpoint.
	Draining bool
	// Choices counts the tasks that the current one was chosen from.
	Choices int

	current           Line
	serial            int
	lastID            int32
	jobWork, turnWork int
}

// New returns a loop for the host that newHost makes.
func New(newHost func(*Loop) Host) *Loop {
	l := &Loop{}
	l.Host = newHost(l)
	js.New(l, func(m *js.Machine) {
		l.Machine = m
		m.Method(m.Globals, "queueMicrotask", 1, l.queueMicrotask)
		l.Host.Install()
	})
	return l
}

type stopped struct{}

// Stop ends the run at once.
func Stop() { panic(stopped{}) }

// An Outcome is what a run leaves. Its Lines are valid until the next run.
type Outcome struct {
	Lines     []Line
	Ops       step.Set
	Consulted program.Deviations
	Work      int
	// Err is a *program.Error for a refusal, or an *Endless.
	Err error
}

// Run runs p until no task is left, or Stop is called.
func (l *Loop) Run(p *program.Program, settings Settings, driver Driver) (outcome Outcome) {
	l.Begin(p.Name, cmp.Or(settings.MaxWork, js.MaxWork))
	l.State = State{Settings: settings, Driver: driver, Lines: l.Lines[:0]}
	l.Machine.Observer = settings.Observer
	defer func() {
		outcome = Outcome{Lines: l.Lines, Ops: l.Ops, Consulted: l.Consulted, Work: l.Work}
		switch r := recover().(type) {
		case nil, stopped:
		case *program.Error:
			outcome.Err = r
		case js.OutOfWork:
			outcome.Err = l.endless(p.Name)
		default:
			panic(r)
		}
		l.End()
	}()
	l.Note(step.Script)
	l.Host.Start(p)
	for {
		if l.ready = l.Host.Ready(l.ready[:0]); len(l.ready) == 0 {
			return outcome
		}
		l.Choices = len(l.ready)
		l.runTask(l.Pick(l.ready))
	}
}

func (l *Loop) runTask(t *Task) {
	l.Spend(10)
	if !t.Inert() {
		l.advanceTo(t)
	}
	l.turnWork, l.At = l.Work, t.At
	l.current.Turn++
	l.current.TaskOp = t.Op
	l.BeginJob(t.Op, 0)
	t.Run()
}

// Inert reports whether running t now or later makes no difference.
func (t *Task) Inert() bool { return t.Alone && js.Inert(t.Callback) }

// NewTask returns a task that the idealised run takes after the given delay.
func (l *Loop) NewTask(op step.Op, delay float64, callback js.Value, run func()) Task {
	l.Spend(20)
	l.serial++
	return Task{Op: op, At: l.At, Callback: callback, Due: l.Now + delay, Serial: l.serial, Run: run}
}

// NewID returns a handle for a timer or the like. Engines count up by one, but need not.
func (l *Loop) NewID() int32 {
	if l.lastID++; l.Skewed {
		return 1000 + 2*l.lastID
	}
	return l.lastID
}

// BeginJob marks the start of a callback that nothing may interrupt.
func (l *Loop) BeginJob(op step.Op, tick int) {
	l.current.Job++
	l.current.JobOp, l.current.Tick, l.jobWork = op, tick, l.Work
}

// BeginCallback marks the start of one of the current task's own callbacks.
func (l *Loop) BeginCallback() { l.BeginJob(l.current.TaskOp, 0) }

// NewJob returns a job that follows from the current one.
func (l *Loop) NewJob(job js.Job) Job {
	l.Spend(10)
	return Job{job, l.current.Tick + 1}
}

// Enqueue queues a microtask.
func (l *Loop) Enqueue(job js.Job) {
	if len(l.Microtasks) == 0 {
		l.Microtasks = l.room[:0]
	}
	l.Microtasks = append(l.Microtasks, l.NewJob(job))
}

func (l *Loop) queueMicrotask(_ js.Value, args js.Args) js.Value {
	callback := l.NeedCallable(args.At(0))
	l.Enqueue(js.Job{Op: step.Microtask, At: l.At, Callback: callback, Run: func() { l.Call(callback, nil) }})
	l.Note(step.QueueMicrotask)
	return nil
}

// RunOldest takes the first job from a queue and runs it.
func (l *Loop) RunOldest(queue *[]Job) js.Completion {
	job := (*queue)[0]
	(*queue)[0], *queue = Job{}, (*queue)[1:]
	l.At = job.At
	l.BeginJob(job.Op, job.Tick)
	l.Note(job.Op)
	return l.Try(func() js.Value { job.Run(); return nil })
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

// Print records the output of one console call.
func (l *Loop) Print(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if len(l.Lines) == program.MaxLines {
			panic(js.OutOfWork{})
		}
		l.current.Text = line
		l.Lines = append(l.Lines, l.current)
		l.Printed(line)
	}
	l.Note(step.Print)
}

// TrackRejection passes a rejection on to the host.
func (l *Loop) TrackRejection(p *js.Promise, handled bool) { l.Host.TrackRejection(p, handled) }

// Deviates reports whether the run takes a departure, at a point where that matters.
func (l *Loop) Deviates(d program.Deviations) bool {
	l.Consulted |= d
	return l.Deviations&d != 0
}

// Remove deletes one item from a list, cheaply if it is the first.
func Remove[T comparable](list []T, item T) []T {
	switch i := slices.Index(list, item); {
	case i == 0:
		return list[1:]
	case i > 0:
		return slices.Delete(list, i, i+1)
	}
	return list
}
