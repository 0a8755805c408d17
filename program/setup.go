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

func cutDirective(line string) (directive string, ok bool) {
	return strings.CutPrefix(strings.TrimSpace(line), directivePrefix)
}

func readSetup(name, source string) (s Setup, err error) {
	at := Pos{Column: 1}
	for line := range strings.Lines(source) {
		at.Line++
		directive, ok := cutDirective(line)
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
