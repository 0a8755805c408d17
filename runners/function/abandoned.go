package function

import (
	"fmt"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/loopcheck/loopcheck/runners"
	"github.com/loopcheck/loopcheck/runners/internal/harness"
)

// What the calls that were given up may take between them.
const (
	maxAbandoned = 512
	maxGrowth    = 1 << 30
)

// An abandoned keeps count of the calls that were given up and have not returned. Go
// cannot stop them, so all that bounds them is to start no more.
type abandoned struct {
	mu    sync.Mutex
	calls int
	// before is the memory that was in use when the first was given up.
	before int64
}

// watch counts a call from the end of its stream until it returns. Before that, it ends
// the stream if others take too much.
func (a *abandoned) watch(stream *harness.Stream, returned <-chan struct{}) {
	for ticks := time.Tick(time.Second); stream.Cause() == nil; {
		select {
		case <-stream.Ended():
		case <-ticks:
			if err := a.excess(); err != nil {
				stream.End(err)
			}
		}
	}
	select {
	case <-returned:
	default:
		a.add(1)
		<-returned
		a.add(-1)
	}
}

func (a *abandoned) add(calls int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.calls == 0 {
		a.before = memoryInUse()
	}
	a.calls += calls
}

// excess returns an error if the calls are too many, or have taken too much memory.
func (a *abandoned) excess() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.calls == 0 {
		return nil
	}
	growth := max(memoryInUse()-a.before, 0)
	if a.calls < maxAbandoned && growth < maxGrowth {
		return nil
	}
	return fmt.Errorf("%w: %d calls have not returned, and memory has grown by %d MiB; have the function return when its context ends",
		runners.ErrAbandoned, a.calls, growth>>20)
}

// memoryInUse returns the bytes of live objects and of stacks.
func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() + samples[1].Value.Uint64())
}
