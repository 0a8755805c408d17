// Package wording puts a cause and its witness into words: a name, a sentence on when the fault shows, and a finding.
package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/properties/internal/cause"
)

// A clause is one step of a trigger, with all that is asked of it.
type clause struct {
	op     oracle.Op
	traits []oracle.Fact
}

func clauses(t cause.Trigger) (list []clause) {
	for _, fact := range t {
		i := slices.IndexFunc(list, func(c clause) bool { return c.op == fact.Op })
		if i < 0 {
			i, list = len(list), append(list, clause{op: fact.Op})
		}
		if !fact.Plain() {
			list[i].traits = append(list[i].traits, fact)
		}
	}
	return list
}

// rivalled is left out of names, since no fault of order shows without a rival.
const rivalled = "while-jobs-wait"

// Name returns an ID such as "await-of-thenable".
func Name(t cause.Trigger) string {
	var names []string
	for _, c := range clauses(t) {
		name := c.op.String()
		for _, trait := range c.traits {
			if trait.Qualifier() != rivalled {
				name += "-" + trait.Qualifier()
			}
		}
		names = append(names, name)
	}
	return strings.Join(names, "-with-")
}

func phrase(t cause.Trigger) string {
	var phrases []string
	for _, c := range clauses(t) {
		var traits []string
		for _, trait := range c.traits {
			traits = append(traits, " "+trait.Phrase())
		}
		phrases = append(phrases, c.op.Subject()+c.separator()+strings.Join(traits, " and"))
	}
	return strings.Join(phrases, ", together with ")
}

// separator keeps a trait from reading as the end of a long subject.
func (c clause) separator() string {
	if len(c.traits) > 0 && strings.Count(c.op.Subject(), " ") > 3 {
		return ","
	}
	return ""
}

// When says in a sentence when a fault shows, and when it does not.
func When(triggers []cause.Trigger) string {
	var phrases []string
	for _, t := range triggers {
		phrases = append(phrases, phrase(t))
	}
	return fmt.Sprintf("It shows with %s, and was not seen %s.", strings.Join(phrases, ", or with "), contrast(triggers))
}

func contrast(triggers []cause.Trigger) string {
	switch list := clauses(triggers[0]); {
	case len(triggers) > 1:
		return "otherwise"
	case len(list) > 1:
		return "with one of them alone"
	case len(list[0].traits) > 0:
		return "in other cases of it"
	}
	return "without it"
}
