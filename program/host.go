package program

import "fmt"

import "slices"

// A Host is the environment around the language: its APIs and its event loop.
type Host string

// The hosts that loopcheck models.
const (
	Web  Host = "web"
	Node Host = "node"
)

// UnmarshalText reads the name of a host, or nothing for none.
func (h *Host) UnmarshalText(text []byte) error {
	if *h = Host(text); *h != "" && *h != Web && *h != Node {
		return fmt.Errorf("unknown host %q: choose from web, node", text)
	}
	return nil
}

// Features returns every feature that programs for the host may use.
func (h Host) Features() Features {
	if h == Node {
		return Core | Language | anyHost | nodeOnly
	}
	return Core | Language | anyHost | webOnly
}

// What stands in for the outside world, in the oracle and in every runner.
const (
	// ResponseBody answers every fetch, with status 200.
	ResponseBody = `{"ok":true}`
	// Latitude and Longitude are where geolocation finds the user.
	Latitude, Longitude = 51.5, -0.125
)

// Host returns Node if p plainly uses Node's APIs, and Web otherwise. A program
// that asks typeof process is written for both, and so counts as Web.
func (p *Program) Host() Host {
	mentioned, declared, imports := map[string]bool{}, map[string]bool{}, false
	p.Inspect(func(n Syntax) bool {
		DeclaredNames(n, func(name string) { declared[name] = true })
		switch n := n.(type) {
		case *Import:
			imports = true
		case *Ident:
			mentioned[n.Name] = true
		}
		return true
	})
	reliesOn := func(global string) bool { return mentioned[global] && !declared[global] && !p.Detects(global) }
	if imports || slices.ContainsFunc(nodeGlobals, reliesOn) {
		return Node
	}
	return Web
}

var nodeGlobals = []string{"process", "require", "setImmediate", "clearImmediate", "__filename", "__dirname", "global", "module"}

// Detects reports whether p asks with typeof for the given global.
func (p *Program) Detects(global string) (found bool) {
	p.Inspect(func(n Syntax) bool {
		u, ok := n.(*Unary)
		found = found || ok && u.Op == TypeOf && isName(u.Operand, global)
		return !found
	})
	return found
}
