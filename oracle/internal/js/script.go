package js

import "github.com/loopcheck/loopcheck/program"

func (m *Machine) topScope(this Value, strict bool) *scope {
	a := &activation{this: this, strict: strict}
	a.owner, m.running = a, a
	return &scope{activation: a, vars: make([]variable, 0, 12)}
}

// RunScript runs p as a classic script, whose variables and functions are globals.
func (m *Machine) RunScript(p *program.Program) {
	s := m.topScope(m.Global, p.Strict)
	m.declareTop(p.Body, s, func(name string, fn Value) {
		if fn != nil || s.find(name) == nil && m.lookup(m.Global, name) == nil {
			m.define(m.Global, name, fn, writable|enumerable)
		}
	})
	m.execAll(p.Body, s)
}

// RunCommonJS runs p as the body of a function, as Node does.
func (m *Machine) RunCommonJS(p *program.Program, exports *Object) {
	m.runBody(p.Body, m.topScope(exports, p.Strict))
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
	m.declareTop(body, s, func(name string, fn Value) {
		if fn != nil || s.find(name) == nil {
			m.declare(s, name, fn, varKind)
		}
	})
}
