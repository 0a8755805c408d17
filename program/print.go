package program

import "sync"

// String returns the program as tidy JavaScript, one statement to a line.
func (p *Program) String() string {
	w := printers.Get().(*printer)
	defer printers.Put(w)
	*w = printer{text: w.text[:0]}
	for _, directive := range p.Setup.directives() {
		w.put(directivePrefix, directive, "\n")
	}
	if p.Strict {
		w.put(useStrict, "\n")
	}
	for _, s := range p.Body {
		w.stmt(s)
		w.put("\n")
	}
	return string(w.text)
}

// GoString has %#v, and so rapid, show the program and not its pointers.
func (p *Program) GoString() string { return "\n" + p.String() }

const (
	indent    = "  "
	useStrict = "'use strict';"
)

type printer struct {
	text  []byte
	depth int
}

// printers keeps buffers that have grown, so that printing allocates little but its result.
var printers = sync.Pool{New: func() any { return new(printer) }}

func (w *printer) put(texts ...string) {
	for _, text := range texts {
		w.text = append(w.text, text...)
	}
}

func (w *printer) newline() {
	w.put("\n")
	for range w.depth {
		w.put(indent)
	}
}

func (w *printer) lines(body []Stmt) {
	w.depth++
	for _, s := range body {
		w.newline()
		w.stmt(s)
	}
	w.depth--
}

func (w *printer) block(body []Stmt) {
	w.put("{")
	if len(body) > 0 {
		w.lines(body)
		w.newline()
	}
	w.put("}")
}

// body prints the body of a loop or an if, without braces where a person would.
func (w *printer) body(body []Stmt) {
	if len(body) == 1 && fitsOnLine(body[0]) {
		switch body[0].(type) {
		case *ExprStmt, *Return, *Throw, *Branch:
			w.stmt(body[0])
			return
		default:
		}
	}
	w.block(body)
}

func (w *printer) stmt(s Stmt) {
	switch s := s.(type) {
	case *ExprStmt:
		w.guarded(s.Value, commaLevel, beginsLikeStatement(s.Value))
		w.put(";")
	case *Decl:
		w.decl(s, false)
		w.put(";")
	case *FuncDecl:
		w.function(s.Func)
	case *ClassDecl:
		w.class(s.Class)
	case *Import:
		w.put("import ")
		w.imported(s.Target)
		w.put(" from ")
		w.quoted(s.From)
		w.put(";")
	case *Block:
		w.block(s.Body)
	case *If:
		w.ifStmt(s)
	case *For:
		w.forStmt(s)
	case *ForEach:
		w.forEach(s)
	case *While:
		if s.Do {
			w.put("do ")
			w.block(s.Body)
			w.head(" while", s.Test)
			w.put(";")
		} else {
			w.head("while", s.Test)
			w.put(" ")
			w.body(s.Body)
		}
	case *Switch:
		w.switchStmt(s)
	case *Try:
		w.try(s)
	case *Labeled:
		w.put(s.Label, ": ")
		w.stmt(s.Body)
	case *Branch:
		w.put(choose(s.Continue, "continue", "break"), choose(s.Label != "", " ", ""), s.Label, ";")
	case *Return:
		w.put("return")
		w.optional(" ", s.Value, commaLevel)
		w.put(";")
	case *Throw:
		w.optional("throw ", s.Value, commaLevel)
		w.put(";")
	}
}

func (w *printer) head(keyword string, e Expr) {
	w.put(keyword, " (")
	w.expr(e, commaLevel)
	w.put(")")
}

func (w *printer) decl(d *Decl, inLoopHead bool) {
	w.put(string(d.Kind))
	for i, v := range d.Vars {
		w.put(choose(i > 0, ", ", " "))
		w.expr(v.Target, assignLevel)
		if v.Init != nil {
			w.put(" = ")
			w.guarded(v.Init, assignLevel, inLoopHead && containsIn(v.Init))
		}
	}
}

func (w *printer) imported(target Expr) {
	names, ok := target.(*Object)
	if !ok {
		w.expr(target, assignLevel)
		return
	}
	w.put("{")
	for i, prop := range names.Props {
		w.put(choose(i > 0, ", ", " "), prop.Name)
		if !isShorthand(prop) {
			w.optional(" as ", prop.Value, assignLevel)
		}
	}
	w.put(" }")
}

func (w *printer) ifStmt(s *If) {
	w.head("if", s.Test)
	w.put(" ")
	if len(s.Else) == 0 {
		w.body(s.Then)
		return
	}
	w.block(s.Then)
	w.put(" else ")
	if next, ok := s.Else[0].(*If); ok && len(s.Else) == 1 {
		w.ifStmt(next)
	} else {
		w.block(s.Else)
	}
}

func (w *printer) forStmt(s *For) {
	w.put("for (")
	switch init := s.Init.(type) {
	case *Decl:
		w.decl(init, true)
	case *ExprStmt:
		w.guarded(init.Value, commaLevel, containsIn(init.Value))
	default:
	}
	w.put(";")
	w.optional(" ", s.Test, commaLevel)
	w.put(";")
	w.optional(" ", s.Update, commaLevel)
	w.put(") ")
	w.body(s.Body)
}

func (w *printer) forEach(s *ForEach) {
	w.put("for ", choose(s.Await, "await (", "("), string(s.Kind), choose(s.Kind != "", " ", ""))
	w.expr(s.Target, assignLevel)
	w.put(choose(s.In, " in ", " of "))
	w.expr(s.Over, assignLevel)
	w.put(") ")
	w.body(s.Body)
}

func (w *printer) switchStmt(s *Switch) {
	w.head("switch", s.Value)
	w.put(" {")
	w.depth++
	for _, c := range s.Cases {
		w.newline()
		w.put(choose(c.Test == nil, "default", "case"))
		w.optional(" ", c.Test, commaLevel)
		w.put(":")
		w.lines(c.Body)
	}
	w.depth--
	w.newline()
	w.put("}")
}

func (w *printer) try(s *Try) {
	w.put("try ")
	w.block(s.Body)
	if s.Catch != nil {
		if s.Param != nil {
			w.head(" catch", s.Param)
		} else {
			w.put(" catch")
		}
		w.put(" ")
		w.block(s.Catch.Body)
	}
	if s.Finally != nil {
		w.put(" finally ")
		w.block(s.Finally.Body)
	}
}

// leftmost returns the expression whose text comes first in e, or an outer one
// where parentheses come first.
func leftmost(e Expr) Expr {
	var first Expr
	switch e := e.(type) {
	case *Binary:
		first = e.Left
	case *Assign:
		first = e.Target
	case *Conditional:
		first = e.Test
	case *Chain:
		first = e.Value
	case *Member:
		first = e.Object
	case *Call:
		if _, wrapped := e.Callee.(*Function); !e.New && !wrapped {
			first = e.Callee
		}
	case *Unary:
		if e.Postfix {
			first = e.Operand
		}
	default:
	}
	if first == nil {
		return e
	}
	return leftmost(first)
}

func beginsLikeStatement(e Expr) bool {
	switch first := leftmost(e).(type) {
	case *Object, *Class:
		return true
	case *String: // alone, it could be taken for a directive
		return first == e
	case *Function:
		return !first.Arrow
	default:
		return false
	}
}

func containsIn(e Expr) (found bool) {
	Inspect(e, func(n Syntax) bool {
		if b, ok := n.(*Binary); ok && b.Op == In {
			found = true
		}
		return !found
	})
	return found
}

// fitsOnLine guesses whether n prints as one line of a comfortable length.
func fitsOnLine(n Syntax) bool {
	room := 110
	Inspect(n, func(n Syntax) bool {
		switch n := n.(type) {
		case *Ident:
			room -= len(n.Name) + 1
		case *String:
			room -= len(n.Value) + 3
		case *Member:
			room -= len(n.Name) + 1
		case *Function:
			room -= 5
			if len(n.Body) > 0 && !n.concise() {
				room = -1
			}
		default:
			room -= 2
		}
		return room >= 0
	})
	return room >= 0
}

func choose(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
