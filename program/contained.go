package program

import "slices"

// gateways are the names through which a program can reach its realm with no assignment.
var gateways = []string{"Object", "Reflect", "Function", "eval", "globalThis", "window", "self", "global"}

// Contained reports whether p surely keeps to its own variables: it writes no property and
// no global, and does not depend on being the top level. It errs towards false.
func (p *Program) Contained() bool {
	free := freeNames(p.Inspect)
	contained := !slices.ContainsFunc(gateways, func(name string) bool { return free[name] })
	write := func(target Expr) {
		id, ok := target.(*Ident)
		contained = contained && ok && !free[id.Name]
	}
	p.Inspect(func(n Syntax) bool {
		switch n := n.(type) {
		case *Assign:
			write(n.Target)
		case *Unary:
			if n.Op == Delete || n.Op == Increment || n.Op == Decrement {
				write(n.Operand)
			}
		case *ForEach:
			write(n.Target)
		case *Member:
			contained = contained && n.Name != "prototype" && n.Name != "__proto__" && n.Name != "constructor"
		case *Keyword:
			contained = contained && n.Word != This
		}
		return contained
	})
	return contained
}
