package js

import (
	"github.com/loopcheck/loopcheck/oracle/internal/step"
	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) execAll(body []program.Stmt, s *scope) Completion {
	for i := 0; i < len(body); i++ {
		reads := m.Readings
		c := m.exec(body[i], s, nil)
		if c.kind == normal && m.Readings == reads+1 && i+1 < len(body) && isBusyWait(body[i], body[i+1]) {
			i++
			m.host.Spin(func() { m.exec(body[i], s, nil) })
		}
		if c.kind != normal {
			return c
		}
	}
	return Completion{}
}

// isBusyWait recognises a declaration followed by an empty loop that tests it.
func isBusyWait(first, second program.Stmt) (found bool) {
	decl, isDecl := first.(*program.Decl)
	loop, isLoop := second.(*program.While)
	if !isDecl || !isLoop || len(loop.Body) > 0 {
		return false
	}
	program.DeclaredNames(decl, func(name string) { found = found || program.Mentions(loop.Test, name) })
	return found
}

func (m *Machine) execBlock(body []program.Stmt, s *scope) Completion {
	return m.execAll(body, m.blockScope(s, body))
}

func (m *Machine) enter() {
	m.Tick(1)
	m.depth++
	if m.depth > maxEvalDepth {
		m.tooDeep("expressions and calls", maxEvalDepth)
	}
}

// exec runs a statement that bears the given labels.
func (m *Machine) exec(stmt program.Stmt, s *scope, labels []string) (c Completion) {
	m.At = stmt.Position()
	m.enter()
	switch stmt := stmt.(type) {
	case *program.ExprStmt:
		if call, ok := stmt.Value.(*program.Call); ok {
			m.evalCall(call, s, true)
		} else {
			m.eval(stmt.Value, s)
		}
	case *program.Decl:
		m.execDecl(stmt, s)
	case *program.FuncDecl:
		m.opaque++
		m.exportBlockFunction(stmt.Func, s)
	case *program.ClassDecl:
		class := m.evalClass(stmt.Class, s, stmt.Class.Name)
		s.resolve(stmt.Class.Name).value = class
	case *program.Import:
		if m.Require == nil {
			m.Refuse("import")
		}
		m.bind(stmt.Target, m.Require(stmt.From), s, initializing)
	case *program.Block:
		c = m.execBlock(stmt.Body, s)
	case *program.If:
		if Truthy(m.eval(stmt.Test, s)) {
			c = m.execBlock(stmt.Then, s)
		} else {
			c = m.execBlock(stmt.Else, s)
		}
	case *program.For:
		c = endBreakable(m.execFor(stmt, s, labels))
	case *program.ForEach:
		c = endBreakable(m.execForEach(stmt, s, labels))
	case *program.While:
		c = endBreakable(m.execWhile(stmt, s, labels))
	case *program.Switch:
		c = endBreakable(m.execSwitch(stmt, s))
	case *program.Try:
		c = m.execTry(stmt, s)
	case *program.Labeled:
		if c = m.exec(stmt.Body, s, append(labels, stmt.Label)); c.kind == broke && c.Value == String(stmt.Label) {
			c = Completion{}
		}
	case *program.Branch:
		c = m.execBranch(stmt)
	case *program.Return:
		c = Completion{returned, m.evalResult(stmt.Value, s)}
	case *program.Throw:
		exception := m.eval(stmt.Value, s)
		m.Mark(step.Throw, 0)
		m.Throw(exception)
	}
	m.depth--
	return c
}

func (m *Machine) execBranch(b *program.Branch) Completion {
	if b.Continue {
		m.Mark(step.Continue, 0)
		return Completion{continued, String(b.Label)}
	}
	m.Mark(step.Break, 0)
	return Completion{broke, String(b.Label)}
}

func (m *Machine) evalResult(e program.Expr, s *scope) Value {
	if e == nil {
		m.Mark(step.BareReturn, 0)
		return nil
	}
	v := m.eval(e, s)
	if s.generator != nil {
		m.Note(step.AsyncReturnWait)
		m.MarkOn(step.AsyncReturnWait, v)
		return m.await(v)
	}
	return v
}

func (m *Machine) execDecl(d *program.Decl, s *scope) {
	for _, v := range d.Vars {
		switch {
		case v.Init != nil:
			m.bind(v.Target, m.evalFor(v.Target, v.Init, s), s, modeOf(d.Kind))
		case d.Kind != program.VarDecl:
			m.bind(v.Target, nil, s, initializing)
		}
	}
}

func (m *Machine) execSwitch(stmt *program.Switch, s *scope) Completion {
	value := m.eval(stmt.Value, s)
	bodies := make([][]program.Stmt, len(stmt.Cases))
	for i, c := range stmt.Cases {
		bodies[i] = c.Body
	}
	s = m.blockScope(s, bodies...)
	first := len(bodies)
	for i, c := range stmt.Cases {
		if c.Test == nil {
			first = i
		} else if m.strictlyEqual(m.eval(c.Test, s), value) {
			first = i
			break
		}
	}
	for _, body := range bodies[first:] {
		if c := m.execAll(body, s); c.kind != normal {
			return c
		}
	}
	return Completion{}
}

func (m *Machine) execTry(stmt *program.Try, s *scope) Completion {
	c := m.attempt(func() Completion { return m.execBlock(stmt.Body, s) })
	if c.Threw() && stmt.Catch != nil {
		m.At = stmt.Catch.Pos
		m.Note(step.Catch)
		c = m.attempt(func() Completion {
			return m.execBlock(stmt.Catch.Body, m.scopeWith(stmt.Param, c.Value, letKind, s))
		})
	}
	if stmt.Finally != nil {
		if c.kind != normal {
			m.At = stmt.Finally.Pos
			m.Note(step.FinallyBlock)
			m.Mark(step.FinallyBlock, c.exit())
		}
		if last := m.execBlock(stmt.Finally.Body, s); last.kind != normal {
			return last
		}
	}
	return m.rethrow(c)
}

// rethrow lets an exception that attempt caught go on.
func (m *Machine) rethrow(c Completion) Completion {
	if c.Threw() {
		m.Throw(c.Value)
	}
	return c
}

// scopeWith returns a new scope in which a pattern, which may be nil, is bound to v.
func (m *Machine) scopeWith(pattern program.Expr, v Value, kind variableKind, s *scope) *scope {
	if pattern == nil {
		return s
	}
	s = m.unsetScope(pattern, kind, s)
	m.bind(pattern, v, s, initializing)
	return s
}

func (m *Machine) unsetScope(pattern program.Expr, kind variableKind, s *scope) *scope {
	s = m.newScope(s)
	program.BoundNames(pattern, func(id *program.Ident) { m.declare(s, id.Name, unset, kind) })
	return s
}
