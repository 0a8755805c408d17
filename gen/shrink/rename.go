package shrink

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/loopcheck/loopcheck/program"
)

var (
	numberedName = regexp.MustCompile(`^[a-z]+[0-9]+$`)
	shortLabel   = regexp.MustCompile(`^[a-z][0-9]*$`)
	phrase       = regexp.MustCompile(`\w \w`)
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

// relabel replaces the texts that only tell lines apart. Words such as "5 ms" may no longer be true of what is left.
func relabel(p *program.Program) {
	labels, printed := map[string]string{}, map[*program.String]bool{}
	p.Inspect(func(n program.Syntax) bool {
		if program.IsLog(n) && len(n.(*program.Call).Args) > 0 {
			first, _ := n.(*program.Call).Args[0].(*program.String)
			printed[first] = true
		}
		text, ok := n.(*program.String)
		if ok && (printed[text] || shortLabel.MatchString(text.Value) || phrase.MatchString(text.Value)) {
			if labels[text.Value] == "" {
				labels[text.Value] = label(len(labels))
			}
			text.Value = labels[text.Value]
		}
		return true
	})
}

func label(n int) string {
	const letters = 26
	if n < letters {
		return string(rune('a' + n))
	}
	return label(n%letters) + strconv.Itoa(n/letters)
}
