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

// usesOf returns the places that mention a name, outside the given statement.
func usesOf(p *program.Program, name string, except program.Stmt) (uses []*program.Expr) {
	p.Inspect(func(n program.Syntax) bool {
		if n == except {
			return false
		}
		program.Visit(n, places(func(place *program.Expr) {
			if id, ok := (*place).(*program.Ident); ok && id.Name == name {
				uses = append(uses, place)
			}
		}))
		return true
	})
	return uses
}

func mentions(value program.Expr, name string) bool {
	return len(usesOf(&program.Program{Body: []program.Stmt{&program.ExprStmt{Value: value}}}, name, nil)) > 0
}

// freeNames returns the names that p uses outside every function or block that declares them.
func freeNames(p *program.Program) map[string]bool {
	free, declared := map[string]bool{}, map[string]int{}
	var walk func(n program.Syntax) bool
	declare := func(n program.Syntax, by int) { program.DeclaredNames(n, func(name string) { declared[name] += by }) }
	hoist := func(body []program.Stmt, by int) {
		for _, s := range body {
			declare(s, by)
		}
	}
	var current program.Syntax
	walk = func(n program.Syntax) bool {
		if id, ok := n.(*program.Ident); ok && declared[id.Name] == 0 {
			free[id.Name] = true
		}
		if n == current {
			return true
		}
		scope := func(by int) {
			declare(n, by)
			if loop, ok := n.(*program.For); ok && loop.Init != nil {
				declare(loop.Init, by)
			}
			program.Visit(n, bodies(func(list *[]program.Stmt) { hoist(*list, by) }))
		}
		scope(1)
		current = n
		program.Inspect(n, walk)
		scope(-1)
		return false
	}
	hoist(p.Body, 1)
	p.Inspect(walk)
	return free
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
