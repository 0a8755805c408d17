package properties

import (
	"runtime"
	"strings"
	"testing"
)

func TestALeakTakesBothGoroutinesAndMemory(t *testing.T) {
	watch := watchLeaks()
	watch.heap -= 2 * mostHeap // as if it had grown by that much
	watch.goroutines = runtime.NumGoroutine() + 100*manyGoroutines
	if watch.excess() != nil {
		t.Error("memory alone is taken for a leak")
	}
	watch.goroutines = -manyGoroutines
	if err := watch.excess(); err == nil || !strings.Contains(err.Error(), "release its engine") {
		t.Errorf("with goroutines too: %v", err)
	}
	watch.heap += 4 * mostHeap
	if watch.excess() != nil {
		t.Error("goroutines alone are taken for a leak")
	}
}
