package shrink

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

var (
	numberedName = regexp.MustCompile(`^[a-z]+[0-9]+$`)
	shortLabel   = regexp.MustCompile(`^[a-z][0-9]*$`)
)

// renamed returns a copy of a program in which labels run from "a", and names have
// a number only where that tells them apart.
func renamed(c Candidate) *program.Program {
	p, err := program.Parse(c.Name, c.Source)
	if err != nil {
		return c.Program
	}
	renumber(p)
	relabel(p)
	return p
}

func renumber(p *program.Program) {
	names, taken := map[string]string{}, map[string]bool{}
	rename := func(name *string) {
		if numberedName.MatchString(*name) && names[*name] == "" {
			stem := strings.TrimRight(*name, "0123456789")
			fresh := stem
			for n := 2; taken[fresh]; n++ {
				fresh = stem + strconv.Itoa(n)
			}
			names[*name], taken[fresh] = fresh, true
		}
		if fresh := names[*name]; fresh != "" {
			*name = fresh
		}
	}
	p.Inspect(func(n program.Syntax) bool {
		if id, ok := n.(*program.Ident); ok && !numberedName.MatchString(id.Name) {
			taken[id.Name] = true
		}
		return true
	})
	p.Inspect(func(n program.Syntax) bool {
		switch n := n.(type) {
		case *program.Ident:
			rename(&n.Name)
		case *program.FuncDecl:
			rename(&n.Func.Name)
		}
		return true
	})
}

func relabel(p *program.Program) {
	labels := map[string]string{}
	p.Inspect(func(n program.Syntax) bool {
		if text, ok := n.(*program.String); ok && shortLabel.MatchString(text.Value) {
			if labels[text.Value] == "" && len(labels) < 26 {
				labels[text.Value] = string(rune('a' + len(labels)))
			}
			text.Value = cmp.Or(labels[text.Value], text.Value)
		}
		return true
	})
}
