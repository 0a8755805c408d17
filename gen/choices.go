package gen

import "math/rand/v2"

// choices is where the grammar's decisions come from. A source that keeps spans and the
// items of lists apart can change or drop one, and leave the rest of the program as it is.
type choices interface {
	// draw returns a number. Zero is the simplest choice.
	draw() uint64
	// weighted returns one of so many rows, by their weights. If all are zero it returns the last.
	weighted(rows int, weight func(row int) int) int
	// span begins the draws of one statement, expression or trait of the program.
	span() (end func())
	// list calls write for each item. There should be at most so many, or as long as more says.
	list(most int, more func() bool, write func())
	// room returns the budget of a statement at the top level, given what is left of the program's.
	room(left int) int
}

// A stream is the quickest source, and keeps nothing apart.
type stream struct{ random *rand.PCG }

func (s stream) draw() uint64 { return s.random.Uint64() }

func (s stream) weighted(rows int, weight func(int) int) int {
	total := 0
	for row := range rows {
		total += weight(row)
	}
	rest := int(s.draw() % uint64(max(total, 1)))
	for row := range rows - 1 {
		if rest -= weight(row); rest < 0 {
			return row
		}
	}
	return rows - 1
}

func (stream) span() func() { return func() {} }

func (stream) list(_ int, more func() bool, write func()) {
	for more() {
		write()
	}
}

func (stream) room(left int) int { return left }

// ownRoom is a statement's budget where it must not depend on the statements before it.
const ownRoom = 8

// mix is the last step of SplitMix64.
func mix(a, b uint64) uint64 {
	z := a + (b+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
