package properties

import (
	"fmt"
	"runtime"
	"runtime/metrics"
)

// A leakWatch tells when calls of an engine leave goroutines behind, each of which may
// keep a whole runtime alive. Nothing can free those, so all that helps is to stop.
type leakWatch struct {
	goroutines int
	heap       int64
}

// With manyGoroutines more than at the start, a heap that has grown by mostHeap ends the campaign.
const manyGoroutines, mostHeap = 500, 1 << 30

func watchLeaks() *leakWatch { return &leakWatch{runtime.NumGoroutine(), liveHeap()} }

// leaked returns the bytes that seem to have leaked.
func (w *leakWatch) leaked() int64 {
	if runtime.NumGoroutine()-w.goroutines < manyGoroutines {
		return 0
	}
	return liveHeap() - w.heap
}

func (w *leakWatch) excess() error {
	leaked := w.leaked()
	if leaked < mostHeap {
		return nil
	}
	return fmt.Errorf("the engine's calls have left %d goroutines and %d MiB behind: have the function release its engine before it returns",
		runtime.NumGoroutine()-w.goroutines, leaked>>20)
}

func liveHeap() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
