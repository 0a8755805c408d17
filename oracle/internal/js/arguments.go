package js

import (
	"fmt"

	"github.com/loopcheck/loopcheck/program"
)

func (m *Machine) usesArguments(code *program.Function) bool {
	uses, known := m.argumentUsers[code]
	if !known {
		if m.argumentUsers == nil {
			m.argumentUsers = map[*program.Function]bool{}
		}
		uses = program.Mentions(code, "arguments")
		m.argumentUsers[code] = uses
	}
	return uses
}

type argumentsSlot struct{}

func (m *Machine) newArguments(f *closure, args Args) Value {
	if !f.strict && f.code.SimpleParams() && aliasesArguments(f.code) {
		m.Refuse("a sloppy function that uses arguments and assigns to it or to a parameter")
	}
	o := m.NewObject(m.ObjectProto)
	o.Slot = argumentsSlot{}
	for i, arg := range args {
		m.define(o, fmt.Sprint(i), arg, plain)
	}
	m.define(o, "length", Number(len(args)), hidden)
	m.define(o, iteratorKey, m.arrayValues, hidden)
	m.lack(o, "arguments", "callee")
	return o
}

// aliasesArguments reports whether a write in code could show that a sloppy
// function's parameters and its arguments object are the same variables.
func aliasesArguments(code *program.Function) (found bool) {
	written := func(target program.Expr) {
		if member, ok := target.(*program.Member); ok {
			id, _ := member.Object.(*program.Ident)
			found = found || id != nil && id.Name == "arguments" && len(code.Params) > 0
			return
		}
		for _, param := range code.Params {
			found = found || program.Mentions(target, param.(*program.Ident).Name)
		}
	}
	program.Inspect(code, func(n program.Syntax) bool {
		if assign, ok := n.(*program.Assign); ok {
			written(assign.Target)
		} else if u, ok := n.(*program.Unary); ok && (u.Op == program.Increment || u.Op == program.Decrement) {
			written(u.Operand)
		}
		return !found
	})
	return found
}
