package program

import (
	"fmt"
	"strings"
)

// Setup is what a program needs from outside its own text. In a file it is
// written as comments, such as "// loopcheck: click #button".
type Setup struct {
	// Module runs the program as an ES module and not as a classic script.
	Module bool
	// DenyLocation has the user refuse the geolocation permission.
	DenyLocation bool
	// Clicks holds the selectors of the elements that a user clicks. Each click
	// comes once the page has nothing left to do.
	Clicks []string
	// BeforeLoad runs the program while its page is still loading. It has no comment:
	// Parse sets it for a program that listens for the end of loading.
	BeforeLoad bool
}

const (
	directivePrefix = "// loopcheck: "
	moduleDirective = "module"
	denyDirective   = "deny geolocation"
	clickDirective  = "click "
)

func (s Setup) directives() (list []string) {
	if s.Module {
		list = append(list, moduleDirective)
	}
	if s.DenyLocation {
		list = append(list, denyDirective)
	}
	for _, selector := range s.Clicks {
		list = append(list, clickDirective+selector)
	}
	return list
}

func readSetup(name, source string) (s Setup, err error) {
	if !strings.Contains(source, directivePrefix) {
		return s, nil
	}
	inCode, offset, at := lineStartsInCode(source), 0, Pos{Column: 1}
	for line := range strings.Lines(source) {
		directive, ok := strings.CutPrefix(strings.TrimSpace(line), directivePrefix)
		ok = ok && inCode[offset]
		offset += len(line)
		at.Line++
		switch {
		case !ok:
		case directive == moduleDirective:
			s.Module = true
		case directive == denyDirective:
			s.DenyLocation = true
		case strings.HasPrefix(directive, clickDirective):
			s.Clicks = append(s.Clicks, directive[len(clickDirective):])
		default:
			return s, &Error{name, at, fmt.Sprintf("unknown directive %q: use %q, %q or %q",
				directive, moduleDirective, denyDirective, clickDirective+"SELECTOR")}
		}
	}
	return s, nil
}

// IsLoadEvent reports whether a page fires events of this type as its loading ends.
func IsLoadEvent(kind string) bool { return kind == "DOMContentLoaded" || kind == "load" }

// listensForLoad reports whether p has a listener for a load event, under its plain name.
func (p *Program) listensForLoad() (found bool) {
	p.Inspect(func(n Syntax) bool {
		switch n := n.(type) {
		case *Assign:
			found = found || globalName(n.Target) == "onload"
		case *Call:
			if len(n.Args) > 1 && lastName(n.Callee) == "addEventListener" {
				kind, ok := n.Args[0].(*String)
				found = found || ok && IsLoadEvent(kind.Value)
			}
		}
		return !found
	})
	return found
}

// lastName returns the x of x or of any.x, and otherwise nothing.
func lastName(e Expr) string {
	if m, ok := e.(*Member); ok {
		return m.Name
	}
	return globalName(e)
}
