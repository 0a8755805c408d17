package properties

import (
	"context"
	"slices"
	"strconv"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// clarify finds the rule that is broken first, and reports whether that is another.
// Callbacks that print nothing, or print alike, can run out of order unseen, and then
// only some later effect shows: a timer cleared too late, say. So it has every
// function announce itself, and looks again.
func (q *inquiry) clarify(ctx context.Context) bool {
	loud, err := program.Parse(q.program.Name, q.script.Source)
	if err != nil || q.departure != 0 || q.trace.End != program.Idle {
		return false
	}
	announce(loud)
	announced := q.variant(loud, loud.String())
	var other *outcome
	same, differing := 0, 0
	_ = q.runEach(ctx, q.run, []*subject{announced}, q.tries, func(_ int, outcomes []outcome) { // an error leaves it as it was
		for _, o := range outcomes {
			if o.symptom() == q.symptom() {
				same++
			} else if o.Verdict == oracle.Violates && o.trace.End == program.Idle {
				other, differing = &o, differing+1
			}
		}
	})
	if same > 0 || other == nil {
		return false
	}
	q.failure, q.repeats = failure{announced, *other, q.counted}, differing
	return true
}

// announce has each function begin by printing a label, and the counters of the loops around it.
func announce(p *program.Program) {
	labels := 0
	var visit func(root program.Syntax, counters []string)
	visit = func(root program.Syntax, counters []string) {
		program.Inspect(root, func(n program.Syntax) bool {
			switch n := n.(type) {
			case *program.For:
				if n != root && n.Init != nil {
					inner := slices.Clone(counters)
					program.DeclaredNames(n.Init, func(name string) { inner = append(inner, name) })
					visit(n, inner)
					return false
				}
			case *program.Function:
				labels++
				args := []program.Expr{&program.String{Value: "z" + strconv.Itoa(labels)}}
				for _, name := range counters {
					args = append(args, &program.Ident{Name: name})
				}
				log := &program.Member{Object: &program.Ident{Name: "console"}, Key: program.Key{Name: "log"}}
				n.Body = slices.Insert(n.Body, 0, program.Stmt(&program.ExprStmt{Value: &program.Call{Callee: log, Args: args}}))
			}
			return true
		})
	}
	visit(&program.Block{Body: p.Body}, nil)
}
