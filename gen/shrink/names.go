package shrink

import "github.com/loopcheck/loopcheck/program"

// mentionsIn returns, for each name, the places in p that hold it.
func mentionsIn(p *program.Program) map[string][]*program.Expr {
	mentions := map[string][]*program.Expr{}
	note := places(func(place *program.Expr) {
		if id, ok := (*place).(*program.Ident); ok {
			mentions[id.Name] = append(mentions[id.Name], place)
		}
	})
	p.Inspect(func(n program.Syntax) bool {
		program.Visit(n, note)
		return true
	})
	return mentions
}

// freeNames returns the names that p uses outside every function or block that declares them.
func freeNames(p *program.Program) map[string]bool {
	r := resolver{free: map[string]bool{}, declared: map[string]int{}}
	r.Stmts(&p.Body)
	return r.free
}

// A resolver is a Visitor that knows which names are in scope.
type resolver struct {
	free map[string]bool
	// scope is a stack of names, and declared counts each of them in it.
	scope    []string
	declared map[string]int
}

func (r *resolver) declare(n program.Syntax) {
	program.DeclaredNames(n, func(name string) {
		r.scope = append(r.scope, name)
		r.declared[name]++
	})
}

// leave cuts the scope back to an earlier length.
func (r *resolver) leave(length int) {
	for _, name := range r.scope[length:] {
		r.declared[name]--
	}
	r.scope = r.scope[:length]
}

func (r *resolver) visit(n program.Syntax) {
	outer := len(r.scope)
	r.declare(n)
	if loop, ok := n.(*program.For); ok {
		r.declare(loop.Init)
	}
	program.Visit(n, r)
	r.leave(outer)
}

func (r *resolver) Expr(place *program.Expr) {
	switch e := (*place).(type) {
	case nil:
	case *program.Ident:
		if r.declared[e.Name] == 0 {
			r.free[e.Name] = true
		}
	default:
		r.visit(e)
	}
}

func (r *resolver) Exprs(list *[]program.Expr)  { places(r.Expr).Exprs(list) }
func (r *resolver) Props(list *[]*program.Prop) { places(r.Expr).Props(list) }

func (r *resolver) Stmt(place *program.Stmt) {
	if *place != nil {
		r.visit(*place)
	}
}

// Stmts leaves what the list declares in scope until the node that holds it ends.
func (r *resolver) Stmts(list *[]program.Stmt) {
	for _, s := range *list {
		r.declare(s)
	}
	for _, s := range *list {
		r.visit(s)
	}
}

// simpleGlobals are the names that an edit may bring in, or that stand for nothing by themselves.
var simpleGlobals = map[string]bool{"Promise": true, "console": true, "setTimeout": true, "clearTimeout": true, "clearInterval": true}
