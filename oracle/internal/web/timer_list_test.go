package web

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loopcheck/loopcheck/oracle/internal/loop"
)

func TestTheTreeAgreesWithTheRule(t *testing.T) {
	kinds := []delays{exactly(0), exactly(1), exactly(4), exactly(9), {0, 4.2}, {4, never}, {never, 4}}
	random := rand.New(rand.NewPCG(1, 1))
	var list timerList
	var waiting []*wait
	for serial := range 2000 {
		if len(waiting) <= random.IntN(60) {
			w := &wait{task: &loop.Task{Serial: serial}}
			list.add(w, kinds[random.IntN(len(kinds))])
			waiting = append(waiting, w)
		} else {
			w := waiting[random.IntN(len(waiting))]
			list.remove(w)
			waiting = loop.Remove(waiting, w)
		}
		var want []*loop.Task
		for i, w := range waiting {
			if w.least < never && !slices.ContainsFunc(waiting[:i], func(earlier *wait) bool { return earlier.most <= w.least }) {
				want = append(want, w.task)
			}
		}
		if got := list.ready(nil); !slices.Equal(got, want) {
			t.Fatalf("after %d changes, %d timers are ready and not %d", serial+1, len(got), len(want))
		}
	}
}
