package program

import (
	"maps"
	"slices"
)

// Globals returns, in order of name, the globals that p relies on: the names that it
// uses, less those that it declares, assigns to or tests with typeof.
func (p *Program) Globals() []string {
	free := freeNames(p.Inspect)
	delete(free, "arguments")
	p.Inspect(func(n Syntax) bool {
		switch n := n.(type) {
		case *Unary:
			if n.Op == TypeOf {
				delete(free, globalName(n.Operand))
			}
		case *Assign:
			if n.Op == Plain {
				delete(free, globalName(n.Target))
			}
		}
		return true
	})
	return slices.Sorted(maps.Keys(free))
}

// globalName returns the x of x or of globalThis.x, and otherwise nothing.
func globalName(e Expr) string {
	if m, ok := e.(*Member); ok && isGlobalObject(m.Object) {
		return m.Name
	}
	if id, ok := e.(*Ident); ok {
		return id.Name
	}
	return ""
}

// freeNames returns the names that some code uses and does not declare. A declaration in
// a block counts for the whole of its function.
func freeNames(inspect func(enter func(Syntax) bool)) map[string]bool {
	free := map[string]bool{}
	var declared []string
	declare := func(name string) { declared = append(declared, name) }
	inspect(func(n Syntax) bool {
		switch n := n.(type) {
		case *Ident:
			free[n.Name] = true
		case *Function:
			maps.Copy(free, freeInFunction(n))
			return false
		case *FuncDecl:
			declare(n.Func.Name)
			maps.Copy(free, freeInFunction(n.Func))
			return false
		case *Class:
			declare(n.Name)
		default:
			DeclaredNames(n, declare)
		}
		return true
	})
	for _, name := range declared {
		delete(free, name)
	}
	return free
}

func freeInFunction(f *Function) map[string]bool {
	free := freeNames(func(enter func(Syntax) bool) { Visit(f, inspector(enter)) })
	DeclaredNames(f, func(name string) { delete(free, name) })
	return free
}
