package properties

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/reports/result"
)

// maxKeptLines bounds what a finding keeps of an output past where it goes wrong.
const maxKeptLines = 2000

// describe names the cause of a failure by the steps that the fault needs.
func (s *session) describe(f *failure, needs oracle.Ops) *cause {
	v := f.Violation
	kept := func(lines []string) []string {
		return append([]string{}, lines[:min(len(lines), v.Legal+maxKeptLines)]...)
	}
	c := &cause{symptom: f.symptom(), needs: oracle.Telling(needs), Finding: result.Finding{
		Rule: string(v.Rule), Statement: v.Rule.Statement(), Link: v.Rule.Link(), Steps: []string{},
		Source: f.script.Source, Observed: kept(f.trace.Lines), Expected: kept(v.Expected), Legal: v.Legal, Detail: f.trace.Detail,
		Racing: oracle.Racing(f.Ops) || assigns(f.program),
	}}
	c.Allowed, _ = oracle.Allowed(f.program, s.host, f.trace.Lines[:v.Legal], f.Deviations)
	for op := range needs.Each() {
		if c.operation = max(c.operation, op); c.needs.Has(op) {
			c.Steps = append(c.Steps, op.String())
		}
	}
	c.Operation, c.Summary = c.operation.String(), fmt.Sprintf("With %s, %s.", c.operation.Subject(), v.Summary)
	c.Feature = slices.Max(slices.Collect((c.operation.Needs()&(f.script.Uses|program.Core) | program.Sync).Each()))
	if f.departure != 0 {
		first := oracle.Describe(f.departure & -f.departure)
		c.Operation, c.Steps, c.Link = f.departure.String(), strings.Split(f.departure.String(), ","), first.Link
		c.Summary = first.Summary + " Here " + v.Summary + ". To accept it, allow the deviation " + c.Operation + "."
	}
	if s.Command != nil {
		c.Command = s.Command(f.origin)
	}
	return c
}

// assigns reports whether callbacks may pass values through a variable.
func assigns(p *program.Program) (found bool) {
	p.Inspect(func(n program.Syntax) bool {
		switch n := n.(type) {
		case *program.Assign:
			found = true
		case *program.Unary:
			found = found || n.Op == program.Increment || n.Op == program.Decrement
		}
		return !found
	})
	return found
}

// markUnrepeated makes all failures of one rule that do not repeat a single finding,
// since without shrinking nothing tells them apart.
func (c *cause) markUnrepeated() {
	_, summary, _ := strings.Cut(c.Summary, ", ")
	c.Operation, c.Summary, c.Feature = "unrepeated", "Once, "+summary, program.Sync
	c.needs, c.operation = oracle.Ops{}, 0
}

func (c *cause) setShift(ticks int) {
	if c.Shift = ticks; ticks == 0 {
		return
	}
	amount, direction := fmt.Sprint(max(ticks, -ticks), " ticks"), "late"
	if ticks == 1 || ticks == -1 {
		amount = "1 tick"
	}
	if ticks < 0 {
		direction = "early"
	}
	subject, rest, _ := strings.Cut(c.Summary, `, "`)
	c.Summary = fmt.Sprintf(`%s, what follows runs %s %s: "%s`, subject, amount, direction, rest)
}
