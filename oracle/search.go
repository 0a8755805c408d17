package oracle

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/loopcheck/loopcheck/oracle/internal/loop"
	"github.com/loopcheck/loopcheck/oracle/internal/node"
	"github.com/loopcheck/loopcheck/oracle/internal/web"
	"github.com/loopcheck/loopcheck/program"
)

// The budget of one search: it gives up when both are spent.
const searchWork, searchRuns = 10_000_000, 8

// runWork is what a run costs however little it does.
const runWork = 200

var loops = map[program.Host]*sync.Pool{
	program.Web:  {New: func() any { return loop.New(web.New) }},
	program.Node: {New: func() any { return loop.New(node.New) }},
}

// A search walks the tree of a program's runs, depth first. The state of a run
// cannot be copied, so each branch is reached by running again from the start.
type search struct {
	ctx      context.Context
	program  *program.Program
	pool     *sync.Pool
	loop     *loop.Loop
	settings loop.Settings
	budget   int

	goal
	// path holds the choices of the run under way, of which depth have been made.
	path  []choice
	depth int
	// single says that no other branch will be tried.
	single bool
	// strayed says that the run under way has left the goal, after matched lines.
	strayed bool
	matched int

	// weighed counts the tasks that the run under way has had to choose from.
	weighed int

	// What the runs so far have shown.
	furthest  attempt
	consulted program.Deviations
	// tooEarly is one past the furthest line whose stamp ruled a task out.
	tooEarly int
}

// A goal is the output that a search is steered by.
type goal struct {
	lines  []string
	stamps []float64
	// open allows further lines, and oneMore ends a run at the first of them.
	open, oneMore bool
}

type choice struct {
	taken   int
	untried []int
}

// An attempt is a run that left the goal.
type attempt struct {
	matched    int
	path       []choice
	deviations program.Deviations
}

func newSearch(p *program.Program, host program.Host) *search {
	pool := loops[host]
	return &search{ctx: context.Background(), program: p, pool: pool, loop: pool.Get().(*loop.Loop), budget: searchWork, furthest: attempt{matched: -1}}
}

func (s *search) close() { s.pool.Put(s.loop) }

func (s *search) run() loop.Outcome {
	s.depth, s.strayed, s.matched, s.weighed = 0, false, 0, 0
	outcome := s.loop.Run(s.ctx, s.program, s.settings, s)
	s.consulted |= outcome.Consulted
	return outcome
}

// follow makes the given choices, and after them those of the idealised run.
func (s *search) follow(path []choice) loop.Outcome {
	s.goal, s.path, s.single = goal{open: true}, path, true
	return s.run()
}

// portable reports whether the run along path still prints the same lines when
// the clock and all else that is arbitrary are changed.
func (s *search) portable(path []choice, lines []string) bool {
	s.settings.Skewed = true
	skewed := texts(s.follow(path).Lines)
	s.settings.Skewed = false
	return slices.Equal(slices.Sorted(slices.Values(skewed)), slices.Sorted(slices.Values(lines)))
}

// explore calls reached for each run that keeps to the goal or fails with an error,
// until that returns false. It reports whether it has tried every run.
func (s *search) explore(g goal, reached func(loop.Outcome) bool) (exhausted bool) {
	s.goal, s.path, s.single = g, s.path[:0], false
	for work, runs := 0, 0; (work < s.budget || runs < searchRuns) && s.ctx.Err() == nil; runs++ {
		outcome := s.run()
		work += outcome.Work + s.weighed + runWork
		if outcome.Err != nil || !s.strayed && s.matched == len(g.lines) {
			if !reached(outcome) {
				return false
			}
		} else if s.matched > s.furthest.matched {
			s.furthest = attempt{s.matched, slices.Clone(s.path), s.settings.Deviations}
		}
		if !s.backtrack() {
			return true
		}
	}
	return false
}

func (s *search) backtrack() bool {
	for ; len(s.path) > 0; s.path = s.path[:len(s.path)-1] {
		if last := &s.path[len(s.path)-1]; len(last.untried) > 0 {
			last.taken, last.untried = last.untried[0], last.untried[1:]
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

// Choose takes each number in turn.
func (s *search) Choose(n int) int {
	return s.choose(n, func() (options []int) {
		for i := range n {
			options = append(options, i)
		}
		return options
	})
}

func (s *search) choose(n int, options func() []int) int {
	if s.depth == len(s.path) {
		all := options()
		if len(all) == 0 {
			s.stray()
		}
		s.path = append(s.path, choice{all[0], all[1:]})
	}
	s.depth++
	return min(s.path[s.depth-1].taken, n-1) // a skewed run may have fewer options
}

// Pick takes in turn each task that can print the goal's next line, the likeliest first.
func (s *search) Pick(ready []*loop.Task) *loop.Task {
	if s.weighed += len(ready); len(ready) == 1 {
		if !ready[0].Inert() && !s.inTime(ready[0]) {
			s.stray()
		}
		return ready[0]
	}
	return ready[s.choose(len(ready), func() []int { return s.candidates(ready) })]
}

// candidates returns the indexes of the tasks that are worth trying, in the idealised run's order.
func (s *search) candidates(ready []*loop.Task) (options []int) {
	if s.single {
		return []int{slices.Index(ready, slices.MinFunc(ready, (*loop.Task).Compare))}
	}
	for i, task := range ready {
		if task.Inert() {
			return []int{i}
		}
		if s.mayPrintNext(task) && s.inTime(task) {
			options = append(options, i)
		}
	}
	slices.SortFunc(options, func(a, b int) int { return ready[a].Compare(ready[b]) })
	return options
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
	words, sure := s.loop.Announces(task.Callback)
	if !sure || s.matched == len(s.lines) {
		return !sure
	}
	rest, ok := strings.CutPrefix(s.lines[s.matched], words)
	return ok && (rest == "" || rest[0] == ' ')
}
