// Package step names the things that the oracle does. Explanations, coverage and
// the names of findings are all made of them.
package step

import (
	"iter"

	"github.com/loopcheck/loopcheck/program"
)

// An Op is one kind of step.
type Op uint8

type entry struct {
	name, subject, why string
	needs              program.Features
	quiet, measures    bool
}

var table []entry

func define(name string, needs program.Features, subject, why string) Op {
	table = append(table, entry{name: name, subject: subject, why: why, needs: needs})
	return Op(len(table) - 1)
}

// String returns the name of op, as it stands in results and known findings.
func (op Op) String() string { return table[op].name }

// Subject names op in a phrase for a bug report.
func (op Op) Subject() string { return table[op].subject }

// Why says in one sentence what op does to the order of things.
func (op Op) Why() string { return table[op].why }

// Needs returns the features without which no generated program takes op.
func (op Op) Needs() program.Features { return table[op].needs }

// Reachable reports whether programs generated for the host, from the given features, can take op.
func (op Op) Reachable(host program.Host, features program.Features) bool {
	return op.Needs()&^features == 0 && op != Load && (op != Clamp || host == program.Web)
}

// Every yields every Op but the quiet ones.
func Every() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for i, row := range table {
			if !row.quiet && !yield(Op(i)) {
				return
			}
		}
	}
}
