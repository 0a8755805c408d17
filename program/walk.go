package program

// A Visitor is shown the places in a node that hold other nodes, in source
// order, and may write to them. An optional place is shown even when it is nil.
type Visitor interface {
	Expr(*Expr)
	Exprs(*[]Expr)
	Stmt(*Stmt)
	Stmts(*[]Stmt)
	Props(*[]*Prop)
}

// Visit shows v the places directly inside n.
func Visit(n Syntax, v Visitor) {
	switch n := n.(type) {
	case Expr:
		visitExpr(n, v)
	case Stmt:
		visitStmt(n, v)
	}
}

func visitExpr(e Expr, v Visitor) {
	switch e := e.(type) {
	case *Ident, *Number, *String, *Keyword:
	case *Template:
		for i := range e.Values {
			v.Expr(&e.Values[i])
		}
	case *Array:
		v.Exprs(&e.Items)
	case *Object:
		v.Props(&e.Props)
	case *Function:
		v.Exprs(&e.Params)
		v.Stmts(&e.Body)
	case *Class:
		v.Expr(&e.Extends)
		v.Props(&e.Members)
	case *Unary:
		v.Expr(&e.Operand)
	case *Binary:
		v.Expr(&e.Left)
		v.Expr(&e.Right)
	case *Assign:
		v.Expr(&e.Target)
		v.Expr(&e.Value)
	case *Conditional:
		v.Expr(&e.Test)
		v.Expr(&e.Then)
		v.Expr(&e.Else)
	case *Call:
		v.Expr(&e.Callee)
		v.Exprs(&e.Args)
	case *Member:
		v.Expr(&e.Object)
		v.Expr(&e.Computed)
	case *Chain:
		v.Expr(&e.Value)
	case *Spread:
		v.Expr(&e.Value)
	case *Await:
		v.Expr(&e.Value)
	case *Yield:
		v.Expr(&e.Value)
	}
}

func visitStmt(s Stmt, v Visitor) {
	switch s := s.(type) {
	case *Branch:
	case *ExprStmt:
		v.Expr(&s.Value)
	case *Decl:
		for i := range s.Vars {
			v.Expr(&s.Vars[i].Target)
			v.Expr(&s.Vars[i].Init)
		}
	case *FuncDecl:
		visitExpr(s.Func, v)
	case *ClassDecl:
		visitExpr(s.Class, v)
	case *Import:
		v.Expr(&s.Target)
	case *Block:
		v.Stmts(&s.Body)
	case *If:
		v.Expr(&s.Test)
		v.Stmts(&s.Then)
		v.Stmts(&s.Else)
	case *For:
		v.Stmt(&s.Init)
		v.Expr(&s.Test)
		v.Expr(&s.Update)
		v.Stmts(&s.Body)
	case *ForEach:
		v.Expr(&s.Target)
		v.Expr(&s.Over)
		v.Stmts(&s.Body)
	case *While:
		v.Expr(&s.Test)
		v.Stmts(&s.Body)
	case *Switch:
		v.Expr(&s.Value)
		for i := range s.Cases {
			v.Expr(&s.Cases[i].Test)
			v.Stmts(&s.Cases[i].Body)
		}
	case *Try:
		v.Stmts(&s.Body)
		v.Expr(&s.Param)
		if s.Catch != nil {
			v.Stmts(&s.Catch.Body)
		}
		if s.Finally != nil {
			v.Stmts(&s.Finally.Body)
		}
	case *Labeled:
		v.Stmt(&s.Body)
	case *Return:
		v.Expr(&s.Value)
	case *Throw:
		v.Expr(&s.Value)
	}
}

// Inspect calls enter for n and, wherever that returns true, for the nodes inside.
func Inspect(n Syntax, enter func(Syntax) bool) {
	if n != nil && enter(n) {
		Visit(n, inspector(enter))
	}
}

// Inspect calls the function Inspect for each statement of p.
func (p *Program) Inspect(enter func(Syntax) bool) { inspector(enter).Stmts(&p.Body) }

type inspector func(Syntax) bool

// Expr and Stmt do what Inspect does, without asking again which of the two a node is.
func (enter inspector) Expr(e *Expr) {
	if *e != nil && enter(*e) {
		visitExpr(*e, enter)
	}
}

func (enter inspector) Stmt(s *Stmt) {
	if *s != nil && enter(*s) {
		visitStmt(*s, enter)
	}
}

func (enter inspector) Exprs(list *[]Expr) {
	for i := range *list {
		enter.Expr(&(*list)[i])
	}
}

func (enter inspector) Stmts(list *[]Stmt) {
	for i := range *list {
		enter.Stmt(&(*list)[i])
	}
}

func (enter inspector) Props(list *[]*Prop) {
	for _, p := range *list {
		enter.Expr(&p.Computed)
		enter.Expr(&p.Value)
	}
}

// Bodies calls each for every list of statements directly inside s, leaving out
// those of functions.
func Bodies(s Stmt, each func([]Stmt)) {
	switch s := s.(type) {
	case *Block:
		each(s.Body)
	case *If:
		each(s.Then)
		each(s.Else)
	case *For:
		each([]Stmt{s.Init})
		each(s.Body)
	case *ForEach:
		each(s.Body)
	case *While:
		each(s.Body)
	case *Labeled:
		each([]Stmt{s.Body})
	case *Switch:
		for _, c := range s.Cases {
			each(c.Body)
		}
	case *Try:
		each(s.Body)
		for _, block := range [...]*Block{s.Catch, s.Finally} {
			if block != nil {
				each(block.Body)
			}
		}
	default:
	}
}
