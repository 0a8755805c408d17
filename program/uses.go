package program

import "strings"

// The words of featureTable, each with the feature that it shows.
var globalFeatures, memberFeatures, argumentFeatures = featuresByWord()

func featuresByWord() (globals, members, arguments map[string]Features) {
	globals, members, arguments = map[string]Features{}, map[string]Features{}, map[string]Features{}
	for _, row := range featureTable {
		for _, word := range row.globals {
			globals[word] = row.feature
		}
		for _, word := range row.members {
			members[word] = row.feature
		}
		for _, word := range row.arguments {
			arguments[word] = row.feature
		}
	}
	return globals, members, arguments
}

// Uses returns the features that p's text shows it to use.
func (p *Program) Uses() Features {
	u := usage{found: Sync}
	p.Inspect(u.note)
	if u.globals&Mutations != 0 && !u.found.Has(Events) {
		u.globals &^= Events // the document is there for the observer
	}
	u.add(Strict, p.Strict)
	u.add(Modules, p.Setup.Module)
	u.add(Clicks, len(p.Setup.Clicks) > 0)
	u.add(Geolocation, p.Setup.DenyLocation)
	return u.found | u.globals&^u.shadowed
}

type usage struct {
	found Features
	// globals counts only where no declaration has shadowed it.
	globals, shadowed Features
}

func (u *usage) note(n Syntax) bool {
	switch n := n.(type) {
	case *Ident:
		u.globals |= globalFeatures[n.Name]
	case *Member:
		u.member(n)
	case *Call:
		u.call(n)
	case *Decl, *Try:
		u.declare(n)
	case *Import:
		u.declare(n)
		u.found |= argumentFeatures[strings.TrimPrefix(n.From, "node:")]
	case *Function:
		u.function(n)
	case *FuncDecl:
		u.function(n.Func)
	case *ForEach:
		u.declare(n)
		u.add(ForAwait, n.Await)
	case *Class:
		u.add(Subclasses, isName(n.Extends, "Promise"))
	case *ClassDecl:
		u.declare(n)
		u.note(n.Class)
	case *Object:
		for _, prop := range n.Props {
			u.add(Thenables, prop.Name == "then")
			u.add(OddThenables, prop.Name == "then" && prop.Kind == Getter)
		}
	case *Assign:
		u.write(n.Target)
	case *Unary:
		if n.Op == Delete {
			u.write(n.Operand)
		}
	}
	return true
}

func (u *usage) add(feature Features, used bool) {
	if used {
		u.found |= feature
	}
}

// declare notes the globals that n hides. A variable named like a core one may well hold it.
func (u *usage) declare(n Syntax) {
	DeclaredNames(n, func(name string) { u.shadowed |= globalFeatures[name] &^ Core })
}

func (u *usage) function(f *Function) {
	u.declare(f)
	u.add(Async, f.Async && !f.Generator)
	u.add(Generators, f.Generator && !f.Async)
	u.add(AsyncGenerators, f.Generator && f.Async)
	u.add(Strict, f.Strict)
}

func (u *usage) member(m *Member) {
	if m.Name == "log" || m.Name == "then" { // most are, and they show nothing
		return
	}
	u.found |= memberFeatures[m.Name]
	u.add(Combinators, m.Name == "any" && isName(m.Object, "Promise"))
	if isGlobalObject(m.Object) {
		u.found |= globalFeatures[m.Name]
	}
}

func (u *usage) call(c *Call) {
	if len(c.Args) == 0 {
		return
	}
	name, onGlobal := "", true
	switch callee := c.Callee.(type) {
	case *Ident:
		name = callee.Name
	case *Member:
		name, onGlobal = callee.Name, isGlobalObject(callee.Object) || isName(callee.Object, "process")
	default:
	}
	first, _ := c.Args[0].(*String)
	switch name {
	case "require", "on", "once", "addEventListener":
		if first != nil && onGlobal {
			u.found |= argumentFeatures[strings.TrimPrefix(first.Value, "node:")]
		}
	case "defineProperty":
		u.add(Patches, isBuiltin(c.Args[0]))
		u.add(OddThenables, !isBuiltin(c.Args[0]))
	}
}

func (u *usage) write(target Expr) {
	if m, ok := target.(*Member); ok {
		patch := isBuiltin(m.Object)
		u.add(Patches, patch)
		u.add(OddThenables, !patch && (m.Name == "then" || m.Name == "constructor"))
	} else if id, ok := target.(*Ident); ok {
		u.add(Patches, globalFeatures[id.Name].Has(Core))
	}
}

func isGlobalObject(e Expr) bool {
	return isName(e, "window") || isName(e, "globalThis") || isName(e, "self") || isName(e, "global")
}

func isBuiltin(e Expr) bool {
	if m, ok := e.(*Member); ok && m.Name == "prototype" {
		e = m.Object
	}
	return isName(e, "Promise") || isName(e, "Object") || isName(e, "Array") || isName(e, "Function") || isGlobalObject(e)
}

// IsLog reports whether n calls a method named log.
func IsLog(n Syntax) bool {
	call, ok := n.(*Call)
	if !ok {
		return false
	}
	method, ok := call.Callee.(*Member)
	return ok && method.Name == "log"
}
