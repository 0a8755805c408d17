package corpus

import (
	"fmt"
	"slices"
	"sync"

	"github.com/loopcheck/loopcheck/program"
)

// shapes holds the shape of each source, as every puzzle is compared with every other.
var shapes sync.Map

// shape returns the program without its labels, and with its own names numbered.
func (p Puzzle) shape() string {
	if known, ok := shapes.Load(p.Source); ok {
		return known.(string)
	}
	tree, err := program.Parse(p.Name, p.Source) // a copy, to change
	if err != nil {
		return p.Source
	}
	names := map[string]string{}
	tree.Inspect(func(n program.Syntax) bool {
		program.DeclaredNames(n, func(name string) {
			if name != "" && names[name] == "" {
				names[name] = fmt.Sprint("$", len(names))
			}
		})
		return true
	})
	rename := func(name *string) {
		if numbered, ok := names[*name]; ok {
			*name = numbered
		}
	}
	meaningful := map[program.Syntax]bool{}
	tree.Inspect(func(n program.Syntax) bool {
		switch n := n.(type) {
		case *program.Ident:
			rename(&n.Name)
		case *program.Function:
			rename(&n.Name)
		case *program.FuncDecl:
			rename(&n.Func.Name)
		case *program.ClassDecl:
			rename(&n.Class.Name)
		case *program.Call:
			if takesName(n) {
				meaningful[n.Args[0]] = true
			}
		case *program.String:
			if !meaningful[n] {
				n.Value = ""
			}
		case *program.Template:
			clear(n.Texts)
		}
		return true
	})
	shape := tree.String()
	shapes.Store(p.Source, shape)
	return shape
}

// takesName reports whether a call's first argument names an event or a module, and so is no label.
func takesName(call *program.Call) bool {
	var callee string
	switch c := call.Callee.(type) {
	case *program.Ident:
		callee = c.Name
	case *program.Member:
		callee = c.Name
	default:
	}
	return len(call.Args) > 0 && slices.Contains([]string{"addEventListener", "on", "once", "require"}, callee)
}
