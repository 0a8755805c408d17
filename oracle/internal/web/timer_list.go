package web

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/oracle/internal/loop"
)

// A timerList holds timers in the order that they were started. HTML's one rule
// is that a timer waits for each earlier one whose delay is no longer than its own:
// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#run-steps-after-a-timeout
type timerList struct {
	// waits has nil where one has left.
	waits []*wait
	// shortest is a binary tree over waits, so that ready can skip those that are held
	// back. Node i has the least of nodes 2i and 2i+1, and the leaves are the second half.
	shortest []delays
}

// delays is the range of a delay, which is more than one value only under a deviation.
type delays struct{ least, most float64 }

func exactly(delay float64) delays { return delays{delay, delay} }

var never = math.Inf(1)

// A wait is a place in a timerList. Without a task it only holds later ones back.
type wait struct {
	task *loop.Task
	delays
	listed bool
	index  int
}

func (l *timerList) add(w *wait, d delays) {
	if len(l.waits) == len(l.shortest)/2 {
		l.makeRoom()
	}
	w.delays, w.listed, w.index = d, true, len(l.waits)
	l.waits = append(l.waits, w)
	l.setLeaf(w.index, d)
}

func (l *timerList) remove(w *wait) {
	if w.listed {
		w.listed, l.waits[w.index] = false, nil
		l.setLeaf(w.index, exactly(never))
	}
}

func (l *timerList) setLeaf(index int, d delays) {
	for i := len(l.shortest)/2 + index; i > 0 && l.shortest[i] != d; i /= 2 {
		l.shortest[i] = d
		sibling := l.shortest[i^1]
		d = delays{min(d.least, sibling.least), min(d.most, sibling.most)}
	}
}

// makeRoom closes the gaps, and leaves room for at least as many waits again.
func (l *timerList) makeRoom() {
	waits := slices.DeleteFunc(l.waits, func(w *wait) bool { return w == nil })
	leaves := 8
	for leaves < 2*len(waits) {
		leaves *= 2
	}
	l.waits, l.shortest = make([]*wait, 0, leaves), slices.Repeat([]delays{exactly(never)}, 2*leaves)
	for _, w := range waits {
		l.add(w, w.delays)
	}
}

// ready appends the timers that are shorter than every earlier one.
func (l *timerList) ready(ready []*loop.Task) []*loop.Task {
	if len(l.waits) == 0 {
		return ready
	}
	return l.readyUnder(1, never, ready)
}

// readyUnder is ready for one node of the tree, given the shortest delay to its left.
func (l *timerList) readyUnder(node int, bound float64, ready []*loop.Task) []*loop.Task {
	if l.shortest[node].least >= bound {
		return ready
	}
	if index := node - len(l.shortest)/2; index >= 0 {
		return append(ready, l.waits[index].task)
	}
	left, right := 2*node, 2*node+1
	return l.readyUnder(right, min(bound, l.shortest[left].most), l.readyUnder(left, bound, ready))
}

// all appends every timer, ready or not.
func (l *timerList) all(tasks []*loop.Task) []*loop.Task {
	tasks = slices.Grow(tasks, len(l.waits))
	for _, w := range l.waits {
		if w != nil && w.task != nil {
			tasks = append(tasks, w.task)
		}
	}
	return tasks
}
