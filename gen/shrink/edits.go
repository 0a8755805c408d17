package shrink

import (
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
	// inside is the queue of nodes to visit.
	inside []program.Syntax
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
		e.logging = program.IsLog(e.inside[i])
		program.Visit(e.inside[i], e)
	}
	return e.edits
}

func offer[T any](e *editor, place *T, with T) {
	e.edits = append(e.edits, func() func() { return swap(place, with) })
}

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

func (e *editor) Exprs(list *[]program.Expr) {
	for i := range *list {
		// Strings are what tells the lines of an output apart.
		if _, isText := (*list)[i].(*program.String); isText && e.logging {
			continue
		}
		e.Expr(&(*list)[i])
		emptyLine := e.logging && len(*list) == 1
		if e.pass == simplifying && !emptyLine {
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
