// Package small lists the smallest programs, in a fixed order and with no seed: each
// operation on each kind of operand, each way to call back against each other, and so on.
// The first of them that an engine fails is the same on every run, and needs little shrinking.
package small

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/loopcheck/loopcheck/gen"
	p "github.com/loopcheck/loopcheck/program"
)

// A Program is one small program.
type Program struct {
	Source string
	Needs  p.Features
	// Tree parses Source on its first call.
	Tree func() *p.Program
}

// Programs returns those for the host that need no more than the given features. Unless
// errors or rejections are among them, none leaves anything uncaught.
func Programs(host p.Host, features p.Features) []Program {
	allowed := gen.Needed(features) & host.Features()
	return slices.DeleteFunc(slices.Clone(all[host]()), func(small Program) bool { return small.Needs&^allowed != 0 })
}

var all = map[p.Host]func() []Program{
	p.Web:  sync.OnceValue(func() []Program { return list(p.Web) }),
	p.Node: sync.OnceValue(func() []Program { return list(p.Node) }),
}

func list(host p.Host) (programs []Program) {
	seen := map[string]bool{}
	for _, whole := range slices.Concat(callbacks(), bareOperations(), timers(), ruledOperations(), controlFlow(),
		events(), hostCalls(), failures(host), crowds()) {
		source := whole.source()
		small := Program{source, gen.Needed(whole.needs), sync.OnceValue(func() *p.Program { return parse(source) })}
		if small.Needs&^host.Features() == 0 && !seen[small.Source] {
			seen[small.Source], programs = true, append(programs, small)
		}
	}
	return programs
}

func parse(source string) *p.Program {
	tree, err := p.Parse("", source)
	if err != nil {
		panic(err)
	}
	return tree
}

// A part is a piece of a program, whose text may have holes from $1 to $9.
type part struct {
	needs p.Features
	text  string
	// declares holds the statements that must come before it, at the top level.
	declares []string
}

func piece(needs p.Features, text string, declares ...string) part {
	return part{needs, text, declares}
}

func text(format string, args ...any) part { return part{text: fmt.Sprintf(format, args...)} }

// fill puts the given parts in the holes.
func (outer part) fill(inner ...part) part {
	var pairs []string
	for i, each := range inner {
		pairs = append(pairs, fmt.Sprint("$", i+1), each.text)
		outer.needs |= each.needs
		outer.declares = slices.Concat(outer.declares, each.declares)
	}
	outer.text = strings.NewReplacer(pairs...).Replace(outer.text)
	return outer
}

// cross fills each of the outer parts in every way, with one part of each list for each hole.
func cross(outers []part, holes ...[]part) (filled []part) {
	choices := [][]part{nil}
	for _, options := range holes {
		var longer [][]part
		for _, chosen := range choices {
			for _, option := range options {
				longer = append(longer, append(slices.Clip(chosen), option))
			}
		}
		choices = longer
	}
	for _, outer := range outers {
		for _, chosen := range choices {
			filled = append(filled, outer.fill(chosen...))
		}
	}
	return filled
}

func parts(needs p.Features, texts ...string) (list []part) {
	for _, each := range texts {
		list = append(list, piece(needs, each))
	}
	return list
}

// source gives each line of output a label of its own in place of #.
func (whole part) source() string {
	var lines []string
	for _, declaration := range whole.declares {
		if !slices.Contains(lines, declaration) {
			lines = append(lines, declaration)
		}
	}
	lines = append(lines, strings.FieldsFunc(whole.text, func(r rune) bool { return r == '\n' })...)
	source := strings.Join(lines, "\n") + "\n"
	for label := 'a'; strings.Contains(source, "#"); label++ {
		source = strings.Replace(source, "#", "'"+string(label)+"'", 1)
	}
	return source
}
