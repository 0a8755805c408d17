package shrink

import (
	"slices"

	"github.com/loopcheck/loopcheck/program"
)

// hoist replaces a statement with the body of a block or a function inside it.
func (e *editor) hoist(place *program.Stmt) {
	program.Bodies(*place, func(body []program.Stmt) {
		if len(body) > 0 && body[0] != nil {
			offer(e, place, spliced(body))
		}
	})
	if try, ok := (*place).(*program.Try); ok && try.Finally != nil {
		offer(e, place, spliced(slices.Concat(try.Body, try.Finally.Body)))
	}
	program.Inspect(*place, func(n program.Syntax) bool {
		f, ok := n.(*program.Function)
		if ok && len(f.Body) > 0 {
			body := slices.Clone(f.Body)
			if last, ok := body[len(body)-1].(*program.Return); ok && last.Value != nil {
				body[len(body)-1] = &program.ExprStmt{Value: last.Value}
			}
			offer(e, place, spliced(body))
		}
		return !ok
	})
}

// inline moves what a statement declares to the one place that uses it.
func (e *editor) inline(place *program.Stmt) {
	var name string
	var value program.Expr
	var target *program.Expr
	switch s := (*place).(type) {
	case *program.FuncDecl:
		anonymous := *s.Func
		name, value, anonymous.Name = s.Func.Name, &anonymous, ""
	case *program.Decl:
		if id, ok := s.Vars[0].Target.(*program.Ident); ok && len(s.Vars) == 1 {
			name, value, target = id.Name, s.Vars[0].Init, &s.Vars[0].Target
		}
	default:
	}
	if value == nil {
		return
	}
	uses := slices.DeleteFunc(slices.Clone(e.mentions[name]), func(use *program.Expr) bool { return use == target })
	if len(uses) == 1 && !program.Mentions(value, name) {
		e.edits = append(e.edits, func() func() {
			undoUse, undoDecl := swap(uses[0], value), swap(place, spliced(nil))
			return func() { undoDecl(); undoUse() }
		})
	}
}

// operands returns the expressions that could stand for x, down to a depth: its
// arguments and receivers, and what its functions return.
func operands(x program.Expr, depth int) (found []program.Expr) {
	var direct []program.Expr
	switch x := x.(type) {
	case *program.Ident, *program.Member:
	case *program.Call:
		if direct = slices.Clone(x.Args); !x.New {
			if m, ok := x.Callee.(*program.Member); ok {
				direct = append(direct, m.Object)
			} else {
				direct = append(direct, x.Callee)
			}
		}
	case *program.Function:
		for _, s := range x.Body {
			if r, ok := s.(*program.Return); ok {
				direct = append(direct, r.Value)
			}
		}
	default:
		program.Visit(x, places(func(place *program.Expr) { direct = append(direct, *place) }))
	}
	for _, part := range direct {
		switch part.(type) {
		case nil, *program.Spread, *program.Keyword:
			continue
		case *program.String:
			if program.IsLog(x) { // a label means nothing anywhere else
				continue
			}
		default:
		}
		if id, ok := part.(*program.Ident); !ok || !simpleGlobals[id.Name] {
			found = append(found, part)
		}
		if depth > 1 {
			found = append(found, operands(part, depth-1)...)
		}
	}
	return found
}
