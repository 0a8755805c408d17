package oracle

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/node"
	"github.com/loopcheck/loopcheck/oracle/internal/web"
	"github.com/loopcheck/loopcheck/program"
)

// All the runs that one answer needs share a budget. No other order is tried once
// they have done searchWork and searchRuns times the longest of them, and none goes on past totalWork.
const searchWork, searchRuns, totalWork = 60_000_000, 8, 3 * js.MaxWork

// runWork is what a run costs however little it does, and weighWork what a task costs that is weighed against the goal.
const runWork, weighWork = 1200, 10

var loops = map[program.Host]*sync.Pool{
	program.Web:  {New: func() any { return loop.New(web.New) }},
	program.Node: {New: func() any { return loop.New(node.New) }},
}

// A search walks the tree of a program's runs, depth first. The state of a run
// cannot be copied, so each branch is reached by running again from the start.
type search struct {
	program  *program.Program
	host     program.Host
	loop     *loop.Loop
	settings loop.Settings
	budget   js.Budget
	// longest is the work of the longest run so far.
	longest int

	goal
	// path holds the choices of the run under way, of which depth have been made.
	path  []choice
	depth int
	// strayed says that the run under way has left the goal, after matched lines.
	strayed bool
	matched int

	// options is room for candidates.
	options []int

	// What the runs so far have shown.
	furthest  attempt
	consulted program.Deviations
	// clockDependent says that with another clock one of them might have gone another way.
	clockDependent bool
	// branches says that one of them has come to a choice.
	branches bool
	// tooEarly is one past the furthest line whose stamp ruled a task out.
	tooEarly int
}

// A goal is the output that a search is steered by.
type goal struct {
	lines  []string
	stamps []float64
	// status is the exit status, of which 0 fits any run.
	status int
	// open allows further lines, and oneMore ends a run at the first of them.
	open, oneMore bool
	// ideal keeps even a task that has no effect to its place in the idealised run.
	ideal bool
}

// A choice is a place where runs part. It keeps no list of the options, since there may be thousands at each turn.
type choice struct {
	// rank is the place of the option that is tried among the count that are worth trying, the likeliest first.
	rank, count int
	// taken is that option, or unresolved until a run has got here.
	taken int
}

const unresolved = -1

// An attempt is a run that left the goal.
type attempt struct {
	matched    int
	path       []choice
	deviations program.Deviations
}

func newSearch(ctx context.Context, p *program.Program, host program.Host) *search {
	return &search{
		program: p, host: host, loop: loops[host].Get().(*loop.Loop), budget: js.NewBudget(ctx, totalWork),
		settings: loop.Settings{Deviations: program.NodeVersions}, // where no engine is named, any Node will do
		furthest: attempt{matched: -1},
	}
}

func (s *search) close() { loops[s.host].Put(s.loop) }

func (s *search) run() loop.Outcome {
	s.depth, s.strayed, s.matched = 0, false, 0
	outcome := s.loop.Run(s.program, &s.budget, s.settings, s)
	s.budget.Spent += runWork
	s.longest = max(s.longest, outcome.Work)
	s.consulted |= outcome.Consulted
	s.clockDependent = s.clockDependent || outcome.ClockDependent
	return outcome
}

// mayGoOn reports whether the budget allows trying another order.
func (s *search) mayGoOn() bool {
	return s.budget.Spent < searchWork+searchRuns*s.longest && s.budget.Allows(2*s.longest)
}

// cutShort reports whether a run's error says only that the budget of all the runs is spent.
func (s *search) cutShort(err error) bool {
	return IsUnfinished(err) && !IsEndless(err) && !s.budget.Allows(0)
}

// keep pays for text that outlives its run.
func (s *search) keep(text string) { s.budget.Spent += 2 * len(text) }

// follow makes the given choices, and after them those of the idealised run.
func (s *search) follow(path []choice) loop.Outcome {
	s.goal, s.path = goal{open: true, ideal: true}, path
	return s.run()
}

// portable reports whether the run along path still prints the same lines when
// the ids of timers and all else that is arbitrary are changed.
func (s *search) portable(path []choice, lines []string) bool {
	s.settings.Skewed = true
	skewed := s.follow(path)
	s.settings.Skewed = false
	return skewed.Err == nil && slices.Equal(texts(skewed.Lines), lines)
}

// neighbours yields the runs that differ from the last one, which was the idealised run, in a single choice.
// The second option of each choice comes before the third of any.
func (s *search) neighbours(yield func(loop.Outcome) bool) {
	path := slices.Clone(s.path)
	for rank, more := 1, true; more; rank++ {
		more = false
		for i, c := range path {
			if rank >= c.count {
				continue
			}
			more = true
			if !s.mayGoOn() || !yield(s.follow(append(path[:i:i], choice{rank, c.count, unresolved}))) {
				return
			}
		}
	}
}

// explore calls reached for each run that keeps to the goal or fails with an error,
// until that returns false. It reports whether it has tried every run.
func (s *search) explore(g goal, reached func(loop.Outcome) bool) (exhausted bool) {
	return s.exploreWithin(totalWork, g, reached)
}

// exploreWithin is like explore, but starts no run once it has done so much work.
func (s *search) exploreWithin(work int, g goal, reached func(loop.Outcome) bool) (exhausted bool) {
	s.goal, s.path = g, s.path[:0]
	for end := s.budget.Spent + work; ; {
		outcome := s.run()
		fits, matched := !s.strayed && s.matched == len(g.lines), s.matched
		if fits {
			matched++ // the end of the output
		}
		if outcome.Err != nil || fits && s.endsWith(outcome, g.status) {
			if !reached(outcome) {
				return false
			}
		} else if matched > s.furthest.matched {
			s.furthest = attempt{matched, slices.Clone(s.path), s.settings.Deviations}
		}
		if !s.backtrack() {
			return true
		}
		if s.budget.Spent >= end || !s.mayGoOn() {
			return false
		}
	}
}

// endsWith reports whether an engine that made the run may have exited with the given status.
func (s *search) endsWith(outcome loop.Outcome, status int) bool {
	switch {
	case status == 0:
		return true
	case s.host == program.Web: // a shell fails after an uncaught error: JavaScriptCore's with 3, and the others with 1
		return leavesUncaught(outcome.Ops) && (status == 1 || status == 3)
	case status == 1 && (outcome.Status == 7 || outcome.Status == 13): // Node's own codes, where Deno and Bun give 1
		return true
	}
	return uint8(outcome.Status) == uint8(status)
}

func (s *search) backtrack() bool {
	for ; len(s.path) > 0; s.path = s.path[:len(s.path)-1] {
		if last := &s.path[len(s.path)-1]; last.rank+1 < last.count {
			last.rank, last.taken = last.rank+1, unresolved
			return true
		}
	}
	return false
}

func (s *search) stray() {
	s.strayed = true
	loop.Stop()
}

// Printed compares a line with the goal.
func (s *search) Printed(line string) {
	switch {
	case s.matched < len(s.lines) && line == s.lines[s.matched]:
		if s.stamps != nil {
			s.loop.Floor = max(s.loop.Floor, s.stamps[s.matched])
		}
		s.matched++
	case s.matched < len(s.lines) || !s.open:
		s.stray()
	case s.oneMore:
		loop.Stop()
	}
}

// next returns the choice that the run has come to.
func (s *search) next() *choice {
	if s.depth == len(s.path) {
		s.path = append(s.path, choice{taken: unresolved})
	}
	s.depth++
	s.branches = true
	return &s.path[s.depth-1]
}

// Choose takes each number in turn.
func (s *search) Choose(n int) int {
	c := s.next()
	if c.taken == unresolved {
		c.taken, c.count = c.rank, n
	}
	return min(c.taken, n-1) // a skewed run may have fewer options
}

// Pick takes in turn each task that can print the goal's next line, the likeliest first.
func (s *search) Pick(ready []*loop.Task) *loop.Task {
	if len(ready) == 1 {
		if !ready[0].Inert() && !s.inTime(ready[0]) {
			s.stray()
		}
		return ready[0]
	}
	c := s.next()
	if c.taken == unresolved {
		s.resolve(c, ready)
	}
	return ready[min(c.taken, len(ready)-1)]
}

// resolve finds the task of c's rank, in the idealised run's order.
func (s *search) resolve(c *choice, ready []*loop.Task) {
	options := s.candidates(ready)
	c.count = len(options)
	order := func(a, b int) int { return ready[a].Compare(ready[b]) }
	switch {
	case c.rank >= c.count:
		s.stray()
	case c.rank == 0:
		c.taken = slices.MinFunc(options, order)
	default:
		s.loop.Tick(weighWork * len(options))
		slices.SortStableFunc(options, order)
		c.taken = options[c.rank]
	}
}

// candidates returns the indexes of the tasks that are worth trying.
func (s *search) candidates(ready []*loop.Task) []int {
	s.options = s.options[:0]
	for i, task := range ready {
		if !s.ideal && task.Inert() {
			return append(s.options[:0], i)
		}
		if s.mayPrintNext(task) && s.inTime(task) {
			s.options = append(s.options, i)
		}
	}
	return s.options
}

// inTime reports whether the task can have run by the time of the next line.
func (s *search) inTime(task *loop.Task) bool {
	if s.stamps == nil || s.matched == len(s.lines) || task.NotBefore-loop.Tolerance <= s.stamps[s.matched] {
		return true
	}
	s.tooEarly = max(s.tooEarly, s.matched+1)
	return false
}

// mayPrintNext rules a task out by the first statement of its callback.
func (s *search) mayPrintNext(task *loop.Task) bool {
	if s.matched == len(s.lines) && s.open {
		return true
	}
	s.loop.Tick(weighWork)
	words, sure := s.loop.Announces(task.Callback)
	if !sure || s.matched == len(s.lines) {
		return !sure
	}
	rest, ok := strings.CutPrefix(s.lines[s.matched], words)
	return ok && (rest == "" || rest[0] == ' ')
}
