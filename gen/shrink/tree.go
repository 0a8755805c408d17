package shrink

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// places is a Visitor that is shown the places of the expressions directly in a node.
type places func(*program.Expr)

func (visit places) Expr(place *program.Expr) {
	if *place != nil {
		visit(place)
	}
}

func (visit places) Exprs(list *[]program.Expr) {
	for i := range *list {
		visit.Expr(&(*list)[i])
	}
}

func (visit places) Props(list *[]*program.Prop) {
	for _, prop := range *list {
		visit.Expr(&prop.Computed)
		visit.Expr(&prop.Value)
	}
}

func (places) Stmt(*program.Stmt)    {}
func (places) Stmts(*[]program.Stmt) {}

// bodies is a Visitor that is shown the lists of statements directly in a node.
type bodies func(*[]program.Stmt)

func (visit bodies) Stmts(list *[]program.Stmt) { visit(list) }
func (bodies) Stmt(*program.Stmt)               {}
func (bodies) Expr(*program.Expr)               {}
func (bodies) Exprs(*[]program.Expr)            {}
func (bodies) Props(*[]*program.Prop)           {}

// flatten puts the statements that spliced stands for in their lists.
func flatten(p *program.Program) (undo func()) {
	var undos []func()
	visit := bodies(func(list *[]program.Stmt) {
		if slices.ContainsFunc(*list, func(s program.Stmt) bool { return s.Position() == splice }) {
			undos = append(undos, swap(list, unspliced(nil, *list)))
		}
	})
	visit(&p.Body)
	p.Inspect(func(n program.Syntax) bool {
		program.Visit(n, visit)
		return true
	})
	return func() {
		for _, undo := range slices.Backward(undos) {
			undo()
		}
	}
}

func unspliced(into, body []program.Stmt) []program.Stmt {
	for _, s := range body {
		if s.Position() == splice {
			into = unspliced(into, s.(*program.Block).Body)
		} else {
			into = append(into, s)
		}
	}
	return into
}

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

func mentions(value program.Expr, name string) (found bool) {
	program.Inspect(value, func(n program.Syntax) bool {
		id, ok := n.(*program.Ident)
		found = found || ok && id.Name == name
		return !found
	})
	return found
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

var (
	numberedName = regexp.MustCompile(`^[a-z]+[0-9]+$`)
	shortLabel   = regexp.MustCompile(`^[a-z][0-9]*$`)
)

// renamed returns a copy of a program in which labels run from "a", and names have
// a number only where that tells them apart.
func renamed(c Candidate) *program.Program {
	p, err := program.Parse(c.Name, c.Source)
	if err != nil {
		return c.Program
	}
	names, labels, taken := map[string]string{}, map[string]string{}, map[string]bool{}
	rename := func(name *string) {
		if numberedName.MatchString(*name) && names[*name] == "" {
			stem := strings.TrimRight(*name, "0123456789")
			fresh := stem
			for n := 2; taken[fresh]; n++ {
				fresh = stem + strconv.Itoa(n)
			}
			names[*name], taken[fresh] = fresh, true
		}
		if fresh := names[*name]; fresh != "" {
			*name = fresh
		}
	}
	p.Inspect(func(n program.Syntax) bool {
		if id, ok := n.(*program.Ident); ok && !numberedName.MatchString(id.Name) {
			taken[id.Name] = true
		}
		return true
	})
	p.Inspect(func(n program.Syntax) bool {
		switch n := n.(type) {
		case *program.Ident:
			rename(&n.Name)
		case *program.FuncDecl:
			rename(&n.Func.Name)
		case *program.String:
			if shortLabel.MatchString(n.Value) && labels[n.Value] == "" && len(labels) < 26 {
				labels[n.Value] = string(rune('a' + len(labels)))
			}
			if fresh := labels[n.Value]; fresh != "" {
				n.Value = fresh
			}
		}
		return true
	})
	return p
}
