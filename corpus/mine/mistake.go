package mine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/gen/shrink"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// inTextOrder returns the output as it would be if each line were printed where it stands.
func inTextOrder(p *program.Program, host program.Host) ([]string, error) {
	var places []program.Pos
	var order []int
	lines, err := oracle.Observe(p, host, nil, func(s oracle.Step) bool {
		for len(places) < s.Printed {
			order, places = append(order, len(places)), append(places, s.At)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(places[a].Line, places[b].Line), cmp.Compare(places[a].Column, places[b].Column))
	})
	sorted := make([]string, len(order))
	for i, n := range order {
		sorted[i] = lines[n]
	}
	return sorted, nil
}

// A mistake is the first place where a tempting answer goes wrong. It stands in for
// an engine's fault, as the thing that shrinking must keep.
type mistake struct {
	host     program.Host
	whole    oracle.Prediction
	tempting []string
	summary  string
	// label begins the wrong line, if the source has it.
	label string
}

func newMistake(p *program.Program, host program.Host, tempting []string) (m mistake, err error) {
	m = mistake{host: host, tempting: tempting}
	if m.whole, err = oracle.Predict(p, host); err != nil {
		return m, err
	}
	v, err := violation(p, host, tempting)
	if err != nil {
		return m, err
	}
	if m.summary = v.Summary; v.Legal < len(tempting) {
		if label, _, _ := strings.Cut(tempting[v.Legal], " "); strings.Contains(p.String(), label) {
			m.label = label
		}
	}
	return m, nil
}

// in returns the tempting answer to a smaller program, which lacks the lines that this
// no longer prints, and reports whether it makes the same mistake.
func (m mistake) in(p *program.Program) (tempting []string, same bool) {
	if !m.whole.Resembles(p, m.host) || !strings.Contains(p.String(), m.label) {
		return nil, false
	}
	predicted, _ := oracle.Predict(p, m.host) // Resembles has run it
	tempting = slices.DeleteFunc(slices.Clone(m.tempting), func(line string) bool {
		return slices.Contains(m.whole.Lines, line) && !slices.Contains(predicted.Lines, line)
	})
	v, err := violation(p, m.host, tempting)
	return tempting, err == nil && v.Summary == m.summary
}

// shrink first drops the statements that the mistake can do without. From then on it
// keeps every kind of step, or all programs would shrink to the same few.
func (m mistake) shrink(ctx context.Context, p *program.Program) *program.Program {
	for i := len(p.Body) - 1; i >= 0 && ctx.Err() == nil; i-- {
		less := *p
		less.Body = slices.Delete(slices.Clone(p.Body), i, i+1)
		if _, same := m.in(&less); same {
			p = &less
		}
	}
	steps := func(p *program.Program) oracle.Ops {
		predicted, _ := oracle.Predict(p, m.host) // in has run it
		return oracle.Telling(predicted.Ops)
	}
	needed := steps(p)
	return shrink.Reduce(ctx, p, 1, func(candidates []shrink.Candidate) []bool {
		kept := make([]bool, len(candidates))
		for i, c := range candidates {
			_, same := m.in(c.Program)
			kept[i] = same && needed.Without(steps(c.Program)).Len() == 0
		}
		return kept
	})
}
