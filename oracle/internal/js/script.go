package js

import (
	"cmp"
	"slices"

	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) topScope(this Value, strict bool) *scope {
	a := &activation{this: this, strict: strict}
	a.owner, m.running = a, a
	return &scope{activation: a, vars: m.slabs.variables.take(32)[:0]}
}

// RunScript runs p as a classic script, whose variables and functions are globals.
func (m *Machine) RunScript(p *program.Program) {
	m.checkGlobalDeclarations(p)
	s := m.topScope(m.Global, p.Strict)
	m.declareTop(p.Body, s, func(name string, fn Value) {
		switch {
		case fn != nil:
			m.define(m.Global, name, fn, writable|enumerable)
		case s.find(name) == nil && m.Global.find(name) == nil && m.Globals.find(name) == nil:
			m.define(m.Global, name, nil, writable|enumerable)
		}
	})
	m.execAll(p.Body, s)
}

// checkGlobalDeclarations has the checks of GlobalDeclarationInstantiation. A script that
// fails one does not begin, so it is turned down like one that does not parse.
func (m *Machine) checkGlobalDeclarations(p *program.Program) {
	check := func(name string, at program.Pos, _ bool) {
		if global := m.Globals.find(name); global != nil && global.flags&configurable == 0 {
			m.At = at
			m.Fail("syntax error: to declare the global " + name + " again is a SyntaxError in a page")
		}
	}
	program.LexicalNames(p.Body, check)
	for _, stmt := range p.Body {
		if d, ok := stmt.(*program.FuncDecl); ok {
			check(d.Func.Name, d.Func.Pos, false)
		}
	}
}

// replacesGlobal reports whether a write to a global that is not modelled simply replaces it.
func (m *Machine) replacesGlobal(name string) bool {
	p := cmp.Or(m.Global.find(name), m.Globals.find(name))
	return p != nil && p.flags == lacking|hidden
}

// RunCommonJS runs p as the body of a function with the given parameters, as Node does.
func (m *Machine) RunCommonJS(p *program.Program, exports *Object, parameters ...Field) {
	s := m.topScope(exports, p.Strict)
	for _, parameter := range parameters {
		m.declare(s, parameter.Name, parameter.Value, varKind)
	}
	m.runBody(p.Body, s)
}

// RunModule runs p as an ES module, and calls ended when its body has.
func (m *Machine) RunModule(p *program.Program, ended func(Completion)) {
	s := m.topScope(nil, true)
	m.start(s.activation, func() Completion { return m.runBody(p.Body, s) }, ended)
}

// runBody runs a function's body in a scope that has its parameters.
func (m *Machine) runBody(body []program.Stmt, s *scope) Completion {
	m.hoist(body, s)
	return m.execAll(body, s)
}

func (m *Machine) hoist(body []program.Stmt, s *scope) {
	if !slices.ContainsFunc(body, mayDeclare) {
		return
	}
	m.declareTop(body, s, func(name string, fn Value) {
		if fn != nil || s.find(name) == nil {
			m.declare(s, name, fn, varKind)
		}
	})
}

func mayDeclare(stmt program.Stmt) bool {
	switch stmt.(type) {
	case *program.ExprStmt, *program.Return, *program.Throw:
		return false
	default:
		return true
	}
}
