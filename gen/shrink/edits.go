package shrink

import (
	"math"
	"slices"

	"github.com/loopcheck/loopcheck/program"
)

// An edit changes a tree in place, and returns the function that undoes that.
// Edits of one tree can be combined, since none moves the places of the others.
type edit func() (undo func())

func swap[T any](place *T, with T) (undo func()) {
	old := *place
	*place = with
	return func() { *place = old }
}

// A pass is a group of edits. The earlier passes take more away.
type pass uint8

const (
	deleting pass = iota
	hoisting
	simplifying
)

// An editor lists the edits of one pass, outermost first.
type editor struct {
	pass pass
	// mentions is set for hoisting.
	mentions map[string][]*program.Expr
	edits    []edit
	inside   []program.Syntax
	// logging says that the node being visited is a call of console.log.
	logging bool
}

func editsOf(p *program.Program) []edit {
	return slices.Concat(deleting.edits(p), hoisting.edits(p), simplifying.edits(p))
}

func (pass pass) edits(p *program.Program) []edit {
	e := &editor{pass: pass}
	if pass == hoisting {
		e.mentions = mentionsIn(p)
	}
	if pass == deleting {
		offer(e, &p.Strict, false)
		offer(e, &p.Setup.Module, false)
		offer(e, &p.Setup.DenyLocation, false)
		offer(e, &p.Setup.Clicks, p.Setup.Clicks[:max(0, len(p.Setup.Clicks)-1)])
	}
	e.Stmts(&p.Body)
	for i := 0; i < len(e.inside); i++ {
		e.logging = isLog(e.inside[i])
		program.Visit(e.inside[i], e)
	}
	return e.edits
}

func isLog(n program.Syntax) bool {
	call, ok := n.(*program.Call)
	if !ok {
		return false
	}
	method, ok := call.Callee.(*program.Member)
	return ok && method.Name == "log"
}

func offer[T any](e *editor, place *T, with T) {
	e.edits = append(e.edits, func() func() { return swap(place, with) })
}

// spliced stands in a list for the given statements, until flatten puts them there.
func spliced(body []program.Stmt) program.Stmt { return &program.Block{Pos: splice, Body: body} }

var splice = program.Pos{Line: -1}

func (e *editor) Stmts(list *[]program.Stmt) {
	body := *list
	for width := len(body) / 2; e.pass == deleting && width > 1; width /= 2 {
		for chunk := range slices.Chunk(body, width) {
			e.edits = append(e.edits, func() func() {
				old := slices.Clone(chunk)
				for i := range chunk {
					chunk[i] = spliced(nil)
				}
				return func() { copy(chunk, old) }
			})
		}
	}
	for i := range body {
		e.inside = append(e.inside, body[i])
		switch e.pass {
		case deleting:
			offer(e, &body[i], spliced(nil))
		case hoisting:
			e.hoist(&body[i])
			e.inline(&body[i])
		case simplifying:
			e.simplifyStmt(&body[i])
		}
	}
}

func (e *editor) Stmt(place *program.Stmt) {
	if *place != nil {
		e.inside = append(e.inside, *place)
	}
}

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
	if len(uses) == 1 && !mentions(value, name) {
		e.edits = append(e.edits, func() func() {
			undoUse, undoDecl := swap(uses[0], value), swap(place, spliced(nil))
			return func() { undoDecl(); undoUse() }
		})
	}
}

func (e *editor) simplifyStmt(place *program.Stmt) {
	effect := func(value program.Expr) {
		if value != nil {
			offer(e, place, program.Stmt(&program.ExprStmt{Value: value}))
		}
	}
	switch s := (*place).(type) {
	case *program.Decl:
		effect(s.Vars[0].Init)
	case *program.Return:
		effect(s.Value)
		offer(e, &s.Value, nil)
	case *program.Throw:
		offer(e, place, program.Stmt(&program.Return{}))
	case *program.ForEach:
		effect(s.Over)
		offer(e, &s.Await, false)
		e.simplifyIterable(&s.Over)
	case *program.FuncDecl:
		e.simplifyFunction(s.Func)
	case *program.Try:
		if s.Catch != nil && s.Finally != nil {
			offer(e, place, program.Stmt(&program.Try{Body: s.Body, Finally: s.Finally}))
			offer(e, place, program.Stmt(&program.Try{Body: s.Body, Param: s.Param, Catch: s.Catch}))
		}
	default:
	}
}

func (e *editor) Exprs(list *[]program.Expr) {
	for i := range *list {
		// Strings are what tells the lines of an output apart.
		if _, isText := (*list)[i].(*program.String); isText && e.logging {
			continue
		}
		if e.Expr(&(*list)[i]); e.pass == simplifying {
			offer(e, list, slices.Concat((*list)[:i], (*list)[i+1:]))
		}
	}
}

func (e *editor) Props(list *[]*program.Prop) {
	for i, prop := range *list {
		if e.pass == deleting {
			offer(e, list, slices.Concat((*list)[:i], (*list)[i+1:]))
		}
		if prop.Kind == program.Field || prop.Kind == program.Rest {
			e.Expr(&prop.Value)
		} else {
			e.inside = append(e.inside, prop.Value)
		}
	}
}

func (e *editor) Expr(place *program.Expr) {
	if *place == nil {
		return
	}
	e.inside = append(e.inside, *place)
	switch e.pass {
	case hoisting:
		for _, part := range operands(*place, 3) {
			offer(e, place, part)
		}
	case simplifying:
		e.simplify(place)
	case deleting:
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

// simpleGlobals are the names that an edit may bring in, or that stand for nothing by themselves.
var simpleGlobals = map[string]bool{"Promise": true, "console": true, "setTimeout": true, "clearTimeout": true, "clearInterval": true}

// simplerNames maps a function to a plainer one that takes the same arguments.
var simplerNames = map[string]string{
	"setInterval": "setTimeout", "clearInterval": "clearTimeout", "clearTimeout": "clearInterval",
	"setImmediate": "setTimeout", "requestAnimationFrame": "setTimeout",
	"catch": "then", "finally": "then", "allSettled": "all", "return": "next", "throw": "next",
}

func promiseCall(name string, args ...program.Expr) program.Expr {
	return methodCall(&program.Ident{Name: "Promise"}, name, args...)
}

func methodCall(o program.Expr, name string, args ...program.Expr) program.Expr {
	return &program.Call{Callee: &program.Member{Object: o, Key: program.Key{Name: name}}, Args: args}
}

func (e *editor) simplify(place *program.Expr) {
	try := func(options ...program.Expr) {
		for _, option := range options {
			offer(e, place, option)
		}
	}
	zero := &program.Number{}
	switch x := (*place).(type) {
	case *program.Number:
		for _, n := range []float64{0, 1, math.Floor(x.Value / 2), math.Floor(x.Value * 0.9), math.Ceil(x.Value - 1)} {
			try(&program.Number{Value: max(n, 0)})
		}
	case *program.String:
	case *program.Ident:
		if simpler := simplerNames[x.Name]; simpler != "" {
			try(&program.Ident{Name: simpler})
		} else if x.Name[0] >= 'A' && x.Name[0] <= 'Z' {
			try(&program.Ident{Name: "Promise"})
		} else if !simpleGlobals[x.Name] {
			try(zero, promiseCall("resolve"))
		}
	case *program.Member:
		if simpler := simplerNames[x.Name]; simpler != "" {
			offer(e, &x.Name, simpler)
		}
	case *program.Function:
		e.simplifyFunction(x)
	case *program.Yield:
		try(zero)
		offer(e, &x.Value, nil)
		if offer(e, &x.Delegate, false); x.Delegate {
			e.simplifyIterable(&x.Value)
		}
	case *program.Call, *program.Object:
		try(zero, promiseCall("resolve"), promiseCall("reject"),
			methodCall(promiseCall("resolve"), "then"), methodCall(methodCall(promiseCall("resolve"), "then"), "then"))
	default:
		try(zero)
	}
}

func (e *editor) simplifyIterable(place *program.Expr) {
	for _, items := range [][]program.Expr{nil, {&program.Number{}}, {promiseCall("reject")}} {
		offer(e, place, program.Expr(&program.Array{Items: items}))
	}
}

func (e *editor) simplifyFunction(f *program.Function) {
	offer(e, &f.Async, false)
	if len(f.Body) == 1 && f.Arrow {
		if only, ok := f.Body[0].(*program.ExprStmt); ok {
			offer(e, &f.Body[0], program.Stmt(&program.Return{Value: only.Value}))
		}
	}
	if f.Name == "" && !f.Generator {
		offer(e, &f.Arrow, true)
	}
}
