package js

import (
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// Announces returns the words that a call of f is sure to begin by printing.
func (m *Machine) Announces(f Value) (words string, sure bool) {
	c, ok := SlotOf[*closure](f)
	if !ok || len(c.code.Body) == 0 || c.code.Generator || c.class != nil || !c.code.SimpleParams() {
		return "", false
	}
	call := firstCall(c.code.Body[0])
	if call == nil || len(call.Args) == 0 || !isConsoleLog(call.Callee) || !m.seesConsole(c) || shadows(c.code.Body, call) {
		return "", false
	}
	label, ok := call.Args[0].(*program.String)
	if !ok || strings.Contains(label.Value, "\n") {
		return "", false
	}
	words, known := label.Value, true
	for _, arg := range call.Args[1:] {
		id, ok := arg.(*program.Ident)
		if !ok || !c.hasParam(id.Name) && !isInitialized(c.scope.resolve(id.Name)) {
			return "", false
		}
		if known = known && !c.hasParam(id.Name) && isNumber(c.scope.resolve(id.Name).value); known {
			words += " " + showNumber(c.scope.resolve(id.Name).value.(Number))
		}
	}
	return words, true
}

func (f *closure) hasParam(name string) bool {
	return slices.ContainsFunc(f.code.Params, func(param program.Expr) bool { return param.(*program.Ident).Name == name })
}

func isNumber(v Value) bool {
	_, ok := v.(Number)
	return ok
}

func isInitialized(v *variable) bool { return v != nil && v.value != unset }

// shadows reports whether body declares a name that call uses.
func shadows(body []program.Stmt, call *program.Call) (found bool) {
	program.VarNames(body, func(id *program.Ident) { found = found || program.Mentions(call, id.Name) })
	for _, stmt := range body {
		program.DeclaredNames(stmt, func(name string) { found = found || program.Mentions(call, name) })
	}
	return found
}

func firstCall(first program.Stmt) (call *program.Call) {
	switch first := first.(type) {
	case *program.ExprStmt:
		call, _ = first.Value.(*program.Call)
	case *program.Return:
		call, _ = first.Value.(*program.Call)
	default:
	}
	return call
}

func isConsoleLog(callee program.Expr) bool {
	member, ok := callee.(*program.Member)
	if !ok || member.Name != "log" {
		return false
	}
	id, ok := member.Object.(*program.Ident)
	return ok && id.Name == "console"
}

// seesConsole reports whether console.log in f can only mean the builtin.
func (m *Machine) seesConsole(f *closure) bool {
	return m.console.intrinsic && m.Global.find("console") == nil && f.scope.resolve("console") == nil && !f.hasParam("console")
}

// Inert reports whether calling f can have no effect, now or later.
func Inert(f Value) bool {
	if c, ok := SlotOf[*closure](f); ok {
		return len(c.code.Body) == 0 && c.class == nil && c.code.SimpleParams()
	}
	n, ok := SlotOf[*native](f)
	return ok && n.spent != nil && *n.spent
}
