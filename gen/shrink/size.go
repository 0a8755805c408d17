package shrink

import (
	"cmp"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

// A size orders programs. Every kept edit lowers it, so shrinking ends.
type size struct {
	weight  int
	numbers float64
}

func (s size) compare(other size) int {
	return cmp.Or(cmp.Compare(s.weight, other.weight), cmp.Compare(s.numbers, other.numbers))
}

func sizeOf(p *program.Program, source string) size {
	s := size{weight: len(source) - strings.Count(source, " ") + 20*strings.Count(source, "\n")}
	if strings.Contains(source, "setInterval") && strings.Contains(source, "clearTimeout") {
		s.weight += 4 // or a reader would take the mismatch for part of the fault
	}
	p.Inspect(func(n program.Syntax) bool {
		switch s.weight += 4; n := n.(type) {
		case *program.Number:
			s.numbers += min(n.Value, 1e15)
		case *program.Ident:
			if !simpleGlobals[n.Name] {
				s.weight += 8
			}
		}
		return true
	})
	return s
}
