// Package cause tells which violations have one cause. It needs no engine: it is given
// the facts of programs that passed or failed, and picks the triggers that set them apart.
package cause

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
)

// A Trigger is what a program must do for a fault to show, the most telling fact first.
type Trigger []oracle.Fact

// TakenBy reports whether a run with the given facts does all of it.
func (t Trigger) TakenBy(facts *oracle.Facts) bool {
	return !slices.ContainsFunc(t, func(f oracle.Fact) bool { return !facts.Has(f) })
}

// String lists the facts with spaces.
func (t Trigger) String() string {
	names := make([]string, len(t))
	for i, fact := range t {
		names[i] = fact.String()
	}
	return strings.Join(names, " ")
}

// ParseTrigger reads what String wrote.
func ParseTrigger(text string) (t Trigger, err error) {
	for name := range strings.FieldsSeq(text) {
		var fact oracle.Fact
		if err := fact.UnmarshalText([]byte(name)); err != nil {
			return nil, err
		}
		t = append(t, fact)
	}
	return t, nil
}

// terms counts the things that t asks for: its steps and their traits.
func (t Trigger) terms() (n int) {
	for i, fact := range t {
		if !slices.ContainsFunc(t[:i], func(earlier oracle.Fact) bool { return earlier.Op == fact.Op }) {
			n++
		}
		if !fact.Plain() {
			n++
		}
	}
	return n
}

// plainerThan prefers the steps that explanations name, and then goes by the alphabet.
func (t Trigger) plainerThan(other Trigger) bool {
	last, otherLast := t[len(t)-1], other[len(other)-1]
	if last.Op.Quiet() != otherLast.Op.Quiet() {
		return otherLast.Op.Quiet()
	}
	return last.String() < otherLast.String()
}
