package oracle

import (
	"context"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/program"
)

// A Step is one thing that the oracle did, with the state just after it.
type Step struct {
	Op Op
	// At is the place in the source, which is zero where there is none.
	At program.Pos
	// Now is the time in milliseconds, in the idealised run.
	Now float64
	// Printed counts the lines so far.
	Printed int
	// Choices counts the tasks that this step's task was chosen from, if it starts one.
	Choices int
	// Open says that since the last step the run has made a choice of another kind.
	Open bool
	// Stack names the innermost running functions, and Deeper says that there are more.
	Stack  []string
	Deeper bool
	// Ticks is Node's nextTick queue, Tasks are due, and Waiting are not yet.
	Ticks, Microtasks, Tasks, Waiting Queue
}

// A Queue is the front of a list of callbacks, and the length of all of it.
type Queue struct {
	Items []Item
	Len   int
}

// An Item is a job or a task that has yet to run.
type Item struct {
	// Op is the step that will run it.
	Op Op
	// Callback names what it will call, and is empty for one of the engine's own jobs.
	Callback string
	// At is where it was asked for.
	At program.Pos
	// Due is when the idealised run can take it, for a task.
	Due float64
}

// shown is the most items of a queue or a stack that a Step holds.
const shown = 12

// instant covers the slivers of a millisecond by which hosts order tasks that are due together.
const instant = 0.01

// Observe runs p, tells observe of each step, and returns the lines. The run is
// the idealised one, or if toward is not empty, the legal one that keeps longest
// to those lines. Once observe returns false, the run goes on to its end unwatched.
// With an error, the lines are those up to there.
func Observe(p *program.Program, host program.Host, toward []string, observe func(Step) bool) ([]string, error) {
	s := newSearch(context.Background(), p, host)
	defer s.close()
	var path []choice
	if len(toward) > 0 {
		s.explore(goal{lines: toward}, func(loop.Outcome) bool {
			s.furthest.path = slices.Clone(s.path)
			return false
		})
		path = s.furthest.path
	}
	l, chosen := s.loop, 0
	s.settings.Observer = func(op Op) {
		tasks, ticks := l.Host.Pending()
		l.Tick(3 * len(tasks))
		step := Step{Op: op, At: l.At, Now: l.Now, Printed: len(l.Lines), Choices: l.Choices, Open: s.depth > chosen && l.Choices < 2,
			Ticks: jobQueue(ticks), Microtasks: jobQueue(l.Microtasks)}
		l.Choices, chosen = 0, s.depth
		stack := l.Stack(shown + 1)
		step.Stack, step.Deeper = stack[:min(shown, len(stack))], len(stack) > shown
		step.Tasks = taskQueue(tasks, func(t *loop.Task) bool { return t.Due <= l.Now+instant })
		step.Waiting = taskQueue(tasks, func(t *loop.Task) bool { return t.Due > l.Now+instant })
		if !observe(step) {
			l.Machine.Observer = nil
		}
	}
	outcome := s.follow(path)
	return texts(outcome.Lines), outcome.Err
}

func jobQueue(jobs []loop.Job) Queue {
	q := Queue{Len: len(jobs)}
	for _, job := range jobs[:min(shown, len(jobs))] {
		q.Items = append(q.Items, Item{Op: job.Op, Callback: js.Describe(job.Callback), At: job.At})
	}
	return q
}

// taskQueue finds the earliest of the tasks that belong, without sorting what may be thousands at each step.
func taskQueue(tasks []*loop.Task, belongs func(*loop.Task) bool) (q Queue) {
	var front []*loop.Task
	for _, task := range tasks {
		if !belongs(task) {
			continue
		}
		q.Len++
		at := len(front)
		for at > 0 && task.Compare(front[at-1]) < 0 {
			at--
		}
		if at < shown {
			front = slices.Insert(front[:min(len(front), shown-1)], at, task)
		}
	}
	for _, task := range front {
		q.Items = append(q.Items, Item{task.Op, js.Describe(task.Callback), task.At, max(task.Due, 0)})
	}
	return q
}
