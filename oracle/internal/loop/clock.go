package loop

import (
	"github.com/loopcheck/loopcheck/oracle/internal/js"
	"github.com/loopcheck/loopcheck/oracle/internal/step"
)

// Tolerance is how many milliseconds early a timer may seem to be.
const Tolerance = js.Tolerance

// Clocks are three views of time, in milliseconds.
type Clocks struct {
	// Now is the time of the idealised run. It moves when a task is waited for,
	// and a little each time that the program reads it.
	Now float64
	// Floor is a time that the engine's clock has surely reached.
	Floor float64
	// Spun grows by the time that busy-waits have surely taken, on any engine.
	Spun float64

	reads int // in a row
}

// pace is how much longer each reading of the clock takes than the one before,
// so that a long busy-wait needs few rounds.
const pace = 0.001

func (l *Loop) advanceTo(t *Task) {
	l.Now, l.Floor, l.reads = max(l.Now, t.Due), max(l.Floor, t.NotBefore-Tolerance), 0
	l.Waited(t.readings, t.NotBefore-t.floor)
}

// ReadClock moves the idealised run's time on a little, and returns it. A host gives programs PerformanceNow.
func (l *Loop) ReadClock() float64 {
	l.reads++
	l.Now += pace * float64(l.reads)
	return l.Now
}

// Spin runs a busy-wait.
func (l *Loop) Spin(wait func()) {
	start := l.Now
	l.reads = 0
	wait()
	const rounding = 1 // of Date.now
	l.Spun += max(0, l.Now-start-pace*float64(l.reads)-rounding)
	l.reads = 0
	l.Note(step.Spin)
}
