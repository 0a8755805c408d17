package js

import "github.com/loopcheck/loopcheck/program"

// A scope is a declarative environment record.
type scope struct {
	parent *scope
	vars   []variable
	index  map[string]int // of vars, once there are many
	*activation
}

type variable struct {
	name  string
	value Value // unset before its declaration has run
	kind  variableKind
}

type variableKind uint8

const (
	varKind variableKind = iota
	letKind
	constKind
	ownNameKind // a function expression's own name, where sloppy writes are ignored
	blockFunctionKind
)

// An activation is one call of a function, or the script itself.
type activation struct {
	callee *closure
	caller *activation
	calls  int // the depth of the stack here
	strict bool
	// owner gives this, new.target, super and arguments: for an arrow, that of its maker.
	owner     *activation
	this      Value // unset until a derived constructor calls super
	newTarget *Object
	coroutine *coroutine
	generator *asyncGenerator
}

func (m *Machine) newScope(parent *scope) *scope {
	m.Spend(4)
	s := m.slabs.scopes.next()
	s.parent, s.activation = parent, parent.activation
	return s
}

// copyScope is CreatePerIterationEnvironment.
func (m *Machine) copyScope(s *scope) *scope {
	m.Spend(8)
	next := m.slabs.scopes.next()
	*next = *s
	next.vars = m.slabs.variables.take(len(s.vars))
	copy(next.vars, s.vars)
	return next
}

func (s *scope) find(name string) *variable {
	if s.index != nil {
		if i, ok := s.index[name]; ok {
			return &s.vars[i]
		}
		return nil
	}
	for i := range s.vars {
		if s.vars[i].name == name {
			return &s.vars[i]
		}
	}
	return nil
}

// resolve returns the variable that a name means here, or nil for a global.
func (s *scope) resolve(name string) *variable {
	for ; s != nil; s = s.parent {
		if v := s.find(name); v != nil {
			return v
		}
	}
	return nil
}

func (m *Machine) declare(s *scope, name string, value Value, kind variableKind) {
	m.Spend(4)
	if v := s.find(name); v != nil {
		v.value = value
		return
	}
	s.vars = append(s.vars, variable{name, value, kind})
	if s.index == nil && len(s.vars) > 24 {
		s.index = map[string]int{}
	}
	for i := len(s.index); s.index != nil && i < len(s.vars); i++ {
		s.index[s.vars[i].name] = i
	}
}

func (m *Machine) readName(id *program.Ident, s *scope) Value {
	if v := s.resolve(id.Name); v != nil {
		if v.value == unset {
			m.throwError("ReferenceError")
		}
		return v.value
	}
	if id.Name == "undefined" {
		return nil
	}
	if id.Name == "arguments" && s.owner.callee != nil {
		m.Refuse("arguments outside a function's own parameters and body")
	}
	m.At = id.Pos
	p := m.lookup(m.Global, id.Name)
	if p == nil {
		m.throwError("ReferenceError")
	}
	return m.read(p, m.Global)
}

func (m *Machine) writeName(name string, value Value, s *scope) {
	switch v := s.resolve(name); {
	case v == nil && s.strict && !m.replacesGlobal(name) && m.lookup(m.Global, name) == nil, v != nil && v.value == unset:
		m.throwError("ReferenceError")
	case v == nil:
		if !m.set(m.Global, name, value, m.Global) && s.strict {
			m.ThrowTypeError()
		}
	case v.kind == constKind, v.kind == ownNameKind && s.strict:
		m.ThrowTypeError()
	case v.kind != ownNameKind:
		v.value = value
	}
}

func (m *Machine) declareLexicals(body []program.Stmt, s *scope) {
	program.LexicalNames(body, func(name string, _ program.Pos, constant bool) {
		m.declare(s, name, unset, lexicalKind(constant))
	})
}

func lexicalKind(constant bool) variableKind {
	if constant {
		return constKind
	}
	return letKind
}

// declareTop hoists the declarations of a function's body or a script. The
// variables and functions go to declareVar, the rest into s.
func (m *Machine) declareTop(body []program.Stmt, s *scope, declareVar func(name string, fn Value)) {
	m.declareLexicals(body, s)
	program.VarNames(body, func(id *program.Ident) { declareVar(id.Name, nil) })
	for _, stmt := range body {
		if d, ok := stmt.(*program.FuncDecl); ok {
			declareVar(d.Func.Name, m.newClosure(d.Func, s, d.Func.Name))
		} else if !s.strict {
			blockFunctions(stmt, func(name string) { declareVar(name, nil) })
		}
	}
}

// blockFunctions lists the functions in blocks, which sloppy code also sees as
// variables of the enclosing function (Annex B).
func blockFunctions(stmt program.Stmt, each func(name string)) {
	program.Bodies(stmt, func(body []program.Stmt) {
		for _, inner := range body {
			if d, ok := inner.(*program.FuncDecl); ok && !d.Func.Async && !d.Func.Generator {
				each(d.Func.Name)
			}
			blockFunctions(inner, each)
		}
	})
}

// exportBlockFunction copies a function declared in a sloppy block to its variable.
func (m *Machine) exportBlockFunction(f *program.Function, s *scope) {
	v := s.find(f.Name)
	if v == nil || v.kind != blockFunctionKind || s.strict || f.Async || f.Generator {
		return
	}
	if outer := s.parent.resolve(f.Name); outer == nil || outer.kind == varKind {
		m.writeName(f.Name, v.value, s.parent)
	}
}

// blockScope returns the scope for the given bodies, which is s if they declare nothing.
func (m *Machine) blockScope(s *scope, bodies ...[]program.Stmt) *scope {
	inner := s
	for _, body := range bodies {
		if !declares(body) {
			continue
		}
		if inner == s {
			inner = m.newScope(s)
		}
		m.declareLexicals(body, inner)
		for _, stmt := range body {
			if d, ok := stmt.(*program.FuncDecl); ok {
				m.declare(inner, d.Func.Name, m.newClosure(d.Func, inner, d.Func.Name), blockFunctionKind)
			}
		}
	}
	return inner
}

func declares(body []program.Stmt) bool {
	for _, stmt := range body {
		switch stmt.(type) {
		case *program.Decl, *program.FuncDecl, *program.ClassDecl:
			return true
		default:
		}
	}
	return false
}
