package oracle

import (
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
	// Stack names the running functions, innermost first.
	Stack []string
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

// Observe runs p, tells observe of each step, and returns the lines. The run is
// the idealised one, or if toward is not empty, the legal one that keeps longest
// to those lines. Once observe returns false, the run goes on to its end unwatched.
func Observe(p *program.Program, host program.Host, toward []string, observe func(Step) bool) ([]string, error) {
	s := newSearch(p, host)
	defer s.close()
	var path []choice
	if len(toward) > 0 {
		s.explore(goal{lines: toward}, func(loop.Outcome) bool {
			s.furthest.path = slices.Clone(s.path)
			return false
		})
		path = s.furthest.path
	}
	l := s.loop
	s.settings.Observer = func(op Op) {
		tasks, ticks := l.Host.Pending()
		step := Step{Op: op, At: l.At, Now: l.Now, Printed: len(l.Lines), Choices: l.Choices, Stack: l.Stack(shown),
			Ticks: jobQueue(ticks), Microtasks: jobQueue(l.Microtasks)}
		l.Choices = 0
		step.Tasks, step.Waiting = taskQueues(tasks, l.Now)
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

func taskQueues(tasks []*loop.Task, now float64) (due, waiting Queue) {
	var front [2][]*loop.Task
	queues := [2]*Queue{&due, &waiting}
	for _, task := range tasks {
		which := 0
		if task.Due > now+0.01 {
			which = 1
		}
		queues[which].Len++
		first := front[which]
		at := len(first)
		for at > 0 && task.Before(first[at-1]) {
			at--
		}
		if at < shown {
			front[which] = slices.Insert(first[:min(len(first), shown-1)], at, task)
		}
	}
	for which, q := range queues {
		for _, task := range front[which] {
			q.Items = append(q.Items, Item{task.Op, js.Describe(task.Callback), task.At, max(task.Due, 0)})
		}
	}
	return due, waiting
}
