package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

// jobStarts are the steps that take a job from the front of its queue.
var jobStarts = []oracle.Op{step.Reaction, step.Resume, step.ResumeThrow, step.Microtask,
	step.PassThrough, step.AdoptionJob, step.NotifyObservers, step.Tick}

// placeless are the steps of the loop itself, at which the oracle's place is that of whatever ran last.
var placeless = []oracle.Op{step.Drained, step.Click, step.Listener}

// awaits are the steps after which the handler that is added to a promise is the rest of a function.
var awaits = []oracle.Op{step.AwaitValue, step.AwaitPromise, step.AwaitThenable}

// maxTasksSeen bounds the sum, over the steps, of the tasks that wait. Each step has to look at them all.
const maxTasksSeen = 30_000_000

// A recorder puts the oracle's steps into words.
type recorder struct {
	*Run
	indexes map[Entry]int
	items   map[oracle.Item]int
	// task and job are what the loop is running, which lies under the program's own calls.
	task, job Entry
	previous  oracle.Step
	tasksSeen int
	cutShort  bool
}

func newRecorder(run *Run) *recorder {
	run.Headings = []string{"Call stack", "Microtasks", "Tasks", "Waiting in the host"}
	if run.Host == program.Node {
		run.Headings = slices.Insert(run.Headings, 1, "nextTick queue")
	}
	return &recorder{Run: run, indexes: map[Entry]int{}, items: map[oracle.Item]int{}}
}

func (r *recorder) observe(s oracle.Step) bool {
	r.tasksSeen += s.Tasks.Len + s.Waiting.Len
	r.cutShort = len(r.Steps) == maxSteps || r.tasksSeen > maxTasksSeen
	if r.cutShort {
		return false
	}
	next := Step{Line: int(s.At.Line), Why: r.why(s), Choice: choice(s), Now: int(s.Now), Printed: s.Printed}
	if slices.Contains(placeless, s.Op) {
		next.Line = 0
	}
	next.Columns = []Column{r.stack(s)}
	if r.Host == program.Node {
		next.Columns = append(next.Columns, r.queue(s.Ticks, false))
	}
	next.Columns = append(next.Columns, r.queue(s.Microtasks, false), r.queue(s.Tasks, false), r.queue(s.Waiting, true))
	r.Steps, r.previous = append(r.Steps, next), s
	return true
}

// why is the sentence of the step's Op, unless the state allows a more exact one.
func (r *recorder) why(s oracle.Step) string {
	awaiting := slices.Contains(awaits, r.previous.Op)
	switch {
	case awaiting && s.Op == step.ThenSettled:
		return "The promise has settled already, so the rest of the function joins the microtask queue now."
	case awaiting && s.Op == step.ThenPending:
		return "The promise is pending, so the rest of the function waits on it and nothing is queued."
	case s.Op == step.SetTimeout && s.Tasks.Len > r.previous.Tasks.Len && s.Waiting.Len == r.previous.Waiting.Len:
		return "A timer starts and is due at once, but its callback is a task and has to wait its turn."
	}
	return s.Op.Why()
}

func choice(s oracle.Step) string {
	switch {
	case s.Choices > 1:
		return fmt.Sprintf("The loop has a choice here: this is one of %d tasks that may come next.", s.Choices)
	case s.Open:
		return "The standards have just left a detail open, so from here on an engine may differ."
	}
	return ""
}

func (r *recorder) finish() {
	if r.Endless != nil {
		r.Steps = r.Steps[:min(len(r.Steps), endlessSteps)]
		last := r.Steps[len(r.Steps)-1]
		last.Line, last.Choice, last.Why = 0, "", "The program is too long to run to its end, so only its first steps are shown."
		if oracle.IsEndless(r.Endless) {
			last.Why = "The program never ends, so only its first steps are shown."
		}
		r.Steps, r.Lines = append(r.Steps, last), r.Lines[:last.Printed]
		return
	}
	last := Step{Why: "Nothing is left to run, so the program has ended.", Now: r.Steps[len(r.Steps)-1].Now,
		Printed: len(r.Lines), Columns: make([]Column, len(r.Headings))}
	if r.cutShort {
		last.Why = fmt.Sprintf("Only the first %d steps are shown. The program runs on to its end, and this is all its output.", len(r.Steps))
	}
	r.Steps = append(r.Steps, last)
}

func (r *recorder) stack(s oracle.Step) (c Column) {
	switch {
	case s.Op == step.Drained:
		r.job = Entry{}
		return c
	case s.Op == step.Script || s.Choices > 0:
		r.task, r.job = Entry{s.Op.Subject(), "task"}, Entry{}
	case s.Op == step.Tick:
		r.job = Entry{Name: s.Op.Subject()}
	case slices.Contains(jobStarts, s.Op):
		r.job = Entry{s.Op.Subject(), "microtask"}
	}
	for _, name := range s.Stack {
		c.Entries = append(c.Entries, r.index(Entry{Name: name}))
	}
	if s.Deeper {
		c.Entries = append(c.Entries, r.index(Entry{Name: "more calls"}))
	}
	if r.job.Name != "" {
		c.Entries = append(c.Entries, r.index(r.job))
	} else {
		c.Entries = append(c.Entries, r.index(r.task))
	}
	return c
}

func (r *recorder) queue(q oracle.Queue, timed bool) Column {
	c := Column{More: q.Len - len(q.Items)}
	for _, item := range q.Items {
		if !timed {
			item.Due = 0
		}
		i, known := r.items[item]
		if !known {
			i = r.index(entryOf(item))
			r.items[item] = i
		}
		c.Entries = append(c.Entries, i)
	}
	return c
}

func entryOf(item oracle.Item) Entry {
	name, details := item.Op.Subject(), []string{}
	// The callback of an adoption is only then(), and that of a frame only the first of its list.
	if item.Callback != "" && item.Op != step.AdoptionJob && item.Op != step.Frame {
		name, details = item.Callback, append(details, name)
	}
	if item.At.Line > 0 && !strings.HasSuffix(name, fmt.Sprint(" line ", item.At.Line)) {
		details = append(details, fmt.Sprint("from line ", item.At.Line))
	}
	if item.Due > 0 {
		details = append(details, fmt.Sprintf("due at %.0f ms", item.Due))
	}
	return Entry{name, strings.Join(details, ", ")}
}

func (r *recorder) index(e Entry) int {
	i, known := r.indexes[e]
	if !known {
		i = len(r.Entries)
		r.indexes[e], r.Entries = i, append(r.Entries, e)
	}
	return i
}
