package js

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/program"
)

// A clock is one of the program's sources of time. They differ in origin and in rounding.
type clock uint8

const (
	timerClock clock = iota
	dateClock
	performanceClock
	frameClock
)

// Tolerance is how many milliseconds two clocks may disagree by, since engines round and blur them.
const Tolerance = 2

// A timeValue is a number that comes from the clock, and so differs between engines. It is
// reading plus, less reading minus, and offset more. Readings count from 1, and 0 is none.
//
// A program may keep it, add to it and compare it. If a comparison could go either way, or
// anything else needs the number, the run takes its own and is marked as ClockDependent.
type timeValue struct {
	Number      // in this run
	m           *Machine
	clock       clock
	plus, minus int
	offset      float64
}

// A lapse is a time that has surely passed between two readings, by the given clock.
type lapse struct {
	from, to int
	least    float64
	clock    clock
}

// readClock returns a new reading, whose value in this run is now.
func (m *Machine) readClock(c clock, now float64) *timeValue {
	m.Readings++
	m.opaque++
	m.Spend(4)
	return &timeValue{Number: Number(now), m: m, clock: c, plus: m.Readings}
}

// Waited records that a timer has run, which was set after so many Readings.
func (m *Machine) Waited(readings int, delay float64) {
	if readings > 0 && delay > 0 {
		m.Readings++ // the loop's own, so that the next timer counts from here
		m.lapses = append(m.lapses, lapse{readings, m.Readings, delay, timerClock})
	}
}

// leastBetween returns the time that has surely passed from one reading to a later one:
// the longest series of lapses that fits between them.
func (m *Machine) leastBetween(from, to int, c clock) float64 {
	type reached struct {
		reading int
		least   float64
	}
	m.Tick(len(m.lapses))
	best := []reached{{from, 0}} // rises in both, as lapses are in order of their ends
	for _, l := range m.lapses {
		if l.from < from || l.to > to {
			continue
		}
		m.Spend(1)
		after, _ := slices.BinarySearchFunc(best, l.from+1, func(r reached, reading int) int { return r.reading - reading })
		least := best[after-1].least + l.least
		if l.clock != c {
			least -= Tolerance
		}
		if least > best[len(best)-1].least {
			best = append(best, reached{l.to, least})
		}
	}
	return best[len(best)-1].least
}

// bounds returns the least and the most that t can be on any engine.
func (t *timeValue) bounds() (least, most float64) {
	early, late := min(t.plus, t.minus), max(t.plus, t.minus)
	gap := math.SmallestNonzeroFloat64 // a clock is past its origin, and a frame is later than the last
	if early > 0 && t.clock != frameClock {
		gap = t.m.leastBetween(early, late, t.clock)
	}
	switch {
	case t.plus > t.minus:
		return t.offset + gap, math.Inf(1)
	case t.plus < t.minus:
		return math.Inf(-1), t.offset - gap
	}
	return t.offset, t.offset
}

// guess returns the number that t is in this run.
func (t *timeValue) guess() Number {
	if t.plus != t.minus {
		t.m.ClockDependent = true
	}
	return t.Number
}

func (t *timeValue) truthy() bool {
	if least, most := t.bounds(); least > 0 || most < 0 {
		return true
	}
	return Truthy(t.guess())
}

// concrete returns v, but for a time the number that it is in this run.
func concrete(v Value) Value {
	if t, ok := v.(*timeValue); ok {
		return t.guess()
	}
	return v
}

func isTime(v Value) bool {
	_, ok := v.(*timeValue)
	return ok
}

// asTime takes a Number or a time.
func (m *Machine) asTime(v Value) timeValue {
	if t, ok := v.(*timeValue); ok {
		return *t
	}
	return timeValue{Number: v.(Number), m: m, offset: float64(v.(Number))}
}

// combine adds or subtracts two numbers, of which one at least is a time.
func (m *Machine) combine(op program.Op, left, right Value) Value {
	m.Spend(4)
	a, b := m.asTime(left), m.asTime(right)
	if op == program.Minus {
		b.Number, b.offset, b.plus, b.minus = -b.Number, -b.offset, b.minus, b.plus
	}
	if a.plus == b.minus {
		a.plus, b.minus = 0, 0
	}
	if a.minus == b.plus {
		a.minus, b.plus = 0, 0
	}
	sum := timeValue{a.Number + b.Number, m, max(a.clock, b.clock), a.plus + b.plus, a.minus + b.minus, a.offset + b.offset}
	switch {
	case math.IsNaN(sum.offset) || math.IsInf(sum.offset, 0):
		return sum.Number
	case a.plus > 0 && b.plus > 0, a.minus > 0 && b.minus > 0, isTime(left) && isTime(right) && a.clock != b.clock:
		m.ClockDependent = true
		return sum.Number
	}
	return &sum
}

// compareTimes compares two numbers, of which one at least is a time. The operator is Same or an inequality.
func (m *Machine) compareTimes(op program.Op, left, right Value) bool {
	result := holds(op, float64(m.asTime(left).Number), float64(m.asTime(right).Number))
	if difference, ok := m.combine(program.Minus, left, right).(*timeValue); ok {
		least, most := difference.bounds()
		if holds(op, least, 0) != result || holds(op, most, 0) != result || least < 0 && most > 0 {
			difference.guess()
		}
	}
	return result
}

// A roundStart is where a run was before the part of a loop's round that may read the clock.
type roundStart struct{ readings, effects int }

func (m *Machine) roundStart() roundStart { return roundStart{m.Readings, m.effects()} }

// onlyStores reports whether body is like "now = Date.now()", whose last round hides the others.
func onlyStores(body []program.Stmt) bool {
	if len(body) != 1 {
		return false
	}
	stmt, ok := body[0].(*program.ExprStmt)
	if !ok {
		return false
	}
	assign, ok := stmt.Value.(*program.Assign)
	if !ok || assign.Op != program.Plain {
		return false
	}
	name, isName := assign.Target.(*program.Ident)
	_, isCall := assign.Value.(*program.Call)
	return isName && isCall && !program.Mentions(assign.Value, name.Name)
}

// waitTest evaluates the test of a loop whose body leaves no trace. If that only waits for the
// clock to reach some time, engines differ in the number of rounds, which nothing can show.
func (m *Machine) waitTest(test program.Expr, s *scope, start roundStart) bool {
	comparison, ok := test.(*program.Binary)
	if !ok || !isInequality(comparison.Op) {
		return Truthy(m.eval(test, s))
	}
	op, readings, effects := comparison.Op, start.readings, start.effects
	left := m.eval(comparison.Left, s)
	right := m.eval(comparison.Right, s)
	left, right = m.toPrimitive(left, "number"), m.toPrimitive(right, "number")
	if m.Readings == readings || m.effects() != effects || typeOf(left) != "number" || typeOf(right) != "number" {
		return m.compare(op, left, right)
	}
	now, end := left, right
	if op == program.Greater || op == program.AtLeast {
		now, end = right, left
	}
	late, ok := m.combine(program.Minus, now, end).(*timeValue)
	if !ok || late.plus <= readings || late.minus > readings {
		return m.compare(op, left, right)
	}
	waiting := holds(op, float64(m.asTime(left).Number), float64(m.asTime(right).Number))
	if !waiting && late.minus > 0 {
		m.lapses = append(m.lapses, lapse{late.minus, late.plus, -late.offset, late.clock})
	}
	return waiting
}
