package shrink

import (
	"slices"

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

// spliced stands in a list for the given statements, until flatten puts them there.
func spliced(body []program.Stmt) program.Stmt { return &program.Block{Pos: splice, Body: body} }

// splice is the position that marks such a block.
var splice = program.Pos{Line: -1}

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
