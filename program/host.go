package program

import (
	"fmt"
	"slices"
	"strings"
)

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
	isNodes := func(global string) bool { return slices.Contains(nodeGlobals, global) }
	if strings.HasSuffix(p.Name, ".cjs") || slices.ContainsFunc(p.Globals(), isNodes) || p.usesNodeObjects() {
		return Node
	}
	return Web
}

var nodeGlobals = strings.Fields("process require setImmediate clearImmediate __filename __dirname global module exports Buffer")

// timerMethods are those of the objects that Node's timer functions return.
var timerMethods = []string{"refresh", "ref", "unref", "hasRef"}

// usesNodeObjects reports whether p imports a module, or plainly calls or looks into what
// only Node has, through globalThis or a timer. A name that p also tests or defines is not plain.
func (p *Program) usesNodeObjects() bool {
	imports, setsTimers := false, false
	mentions, plainUses := map[string]int{}, map[string]int{}
	notePlain := func(e Expr, optional bool) {
		m, ok := e.(*Member)
		if ok && !optional && (slices.Contains(timerMethods, m.Name) || slices.Contains(nodeGlobals, globalName(m))) {
			plainUses[m.Name]++
		}
	}
	noteProps := func(props []*Prop) {
		for _, prop := range props {
			mentions[prop.Name]++
		}
	}
	p.Inspect(func(n Syntax) bool {
		switch n := n.(type) {
		case *Import:
			imports = true
		case *Call:
			notePlain(n.Callee, n.Optional)
			setsTimers = setsTimers || globalFeatures[globalName(n.Callee)].Has(Timeouts|Intervals)
		case *Member:
			mentions[n.Name]++
			if globalName(n.Object) != "" {
				notePlain(n.Object, n.Optional)
			}
		case *Object:
			noteProps(n.Props)
		case *Class:
			noteProps(n.Members)
		case *ClassDecl:
			noteProps(n.Class.Members)
		}
		return true
	})
	for name, count := range plainUses {
		if count == mentions[name] && !p.Detects(name) && (setsTimers || !slices.Contains(timerMethods, name)) {
			return true
		}
	}
	return imports
}

// Detects reports whether p asks with typeof for the given global.
func (p *Program) Detects(global string) (found bool) {
	p.Inspect(func(n Syntax) bool {
		u, ok := n.(*Unary)
		found = found || ok && u.Op == TypeOf && globalName(u.Operand) == global
		return !found
	})
	return found
}
