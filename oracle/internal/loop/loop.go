// Package loop is the part of the event loop that all hosts share: the microtask
// queue, the clocks, and the turn in which one of the ready tasks is chosen.
// It makes no choice itself, but asks a Driver.
package loop

import (
	"cmp"
	"math"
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

// A Line is a line of output, and what printed it.
type Line struct {
	Text string
	// Turn and Job number the task and the callback within the run.
	Turn, Job int
	// Depth is that of the job, and 0 in a task's own callback.
	Depth int
	// Listener numbers the call of a listener or an observer that is under way, if any.
	Listener      int
	TaskOp, JobOp step.Op
}

// Settings are the conditions of one run.
type Settings struct {
	Deviations program.Deviations
	// Crowded says that other programs have timers in the same loop.
	Crowded bool
	// AnyTimerOrder lifts the rule that orders timers, to see whether a trace breaks no other.
	AnyTimerOrder bool
	// Skewed changes what a program can see but no standard fixes, such as the ids
	// of timers. For the clock there is Outcome.ClockDependent.
	Skewed bool
	// MaxWork lowers the limit on work, if set.
	MaxWork  int
	Observer func(step.Op)
	// Marker, if set, is told of quiet steps and of traits.
	Marker func(step.Op, step.Traits)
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
	// Status is the exit status that the process would have, were it to end now. The host sets it.
	Status int

	current           Line
	serial            int
	listenerCalls     int
	lastID            int32
	jobWork, turnWork int
	// repeats counts the turns in a row that have left everything as it was.
	repeats int
	// raced says that some task was one of several that could have come next.
	raced bool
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

// Exit ends the run at once, as a process ends with the given status.
func (l *Loop) Exit(status int) {
	l.Status = status
	Stop()
}

// An Outcome is what a run leaves. Its Lines are valid until the next run.
type Outcome struct {
	Lines     []Line
	Ops       step.Set
	Consulted program.Deviations
	Work      int
	// Status is the exit status that the host gives the process.
	Status int
	// Now is the idealised time at the end, in milliseconds.
	Now float64
	// ClockDependent says that with another clock the run might have gone another way.
	ClockDependent bool
	// Err is a *program.Error for a refusal, or an *Unfinished.
	Err error
}

// Run runs p until no task is left, or Stop is called.
func (l *Loop) Run(p *program.Program, budget *js.Budget, settings Settings, driver Driver) (outcome Outcome) {
	l.Begin(p.Name, budget, cmp.Or(settings.MaxWork, js.MaxWork))
	l.State = State{Settings: settings, Driver: driver, Lines: l.Lines[:0]}
	l.Machine.Observer = settings.Observer
	l.Machine.Marker = settings.Marker
	defer func() {
		outcome = Outcome{Lines: l.Lines, Ops: l.Ops, Consulted: l.Consulted, Work: l.PeakWork(), Status: l.Status,
			Now: l.Now, ClockDependent: l.ClockDependent}
		switch r := recover().(type) {
		case nil, stopped:
		case *program.Error:
			outcome.Err = r
		case js.OutOfWork:
			outcome.Err = l.tooLong(p.Name)
		case js.EndlessLoop:
			outcome.Err = l.endless(p.Name, "a loop in which nothing changes")
		case endlessChain:
			outcome.Err = l.endless(p.Name, string(r))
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
		l.raced = l.raced || l.Choices > 1
		l.Tick(2 * l.Choices)
		l.runTask(l.Pick(l.ready))
	}
}

// NewID returns a handle for a timer or the like. Engines count up by one, but need not.
func (l *Loop) NewID() int32 {
	l.lastID++
	if l.Skewed { // large, falling, and odd where the usual one is even
		return math.MaxInt32 - 7*l.lastID
	}
	return l.lastID
}

// Print records the output of one console call.
func (l *Loop) Print(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if len(l.Lines) == program.MaxLines {
			panic(js.OutOfWork{})
		}
		l.Spend(4)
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
