package gen_test

import (
	"flag"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/program"
)

// An expectedFailure keeps a property that is meant to fail from failing the test.
type expectedFailure struct{ rapid.TB }

func (expectedFailure) Log(...any)            {}
func (expectedFailure) Logf(string, ...any)   {}
func (expectedFailure) Errorf(string, ...any) {}
func (expectedFailure) FailNow()              {}

func setFlag(t *testing.T, name, value string) {
	before := flag.Lookup(name).Value.String()
	set := func(value string) {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	set(value)
	t.Cleanup(func() { set(before) })
}

func TestRapidAloneShrinksToAFewLines(t *testing.T) {
	setFlag(t, "rapid.nofailfile", "true")
	var lines []int
	for seed := 1; seed <= 11; seed++ {
		setFlag(t, "rapid.seed", strconv.Itoa(1000*seed))
		var last string
		rapid.Check(expectedFailure{t}, func(t *rapid.T) {
			source := gen.Programs(program.Web, program.Web.Features()).Draw(t, "program").String()
			if strings.Contains(source, ".finally(") {
				last = source
				t.Fatal("it has a finally")
			}
		})
		lines = append(lines, strings.Count(last, "\n"))
	}
	if slices.Sort(lines); lines[0] == 0 || lines[len(lines)/2] > 4 || slices.Max(lines) > 8 {
		t.Errorf("the shrunk programs have %v lines", lines)
	}
}

// numbering matches what is numbered through the whole program: labels, serial numbers and names.
var numbering = regexp.MustCompile(`'[a-z]\d*'|\d+`)

// keeps reports whether all the statements of a smaller program stand in a larger one.
func keeps(larger, smaller *program.Program) bool {
	shape := func(s program.Stmt) string {
		return numbering.ReplaceAllString((&program.Program{Body: []program.Stmt{s}}).String(), "")
	}
	has := map[string]bool{}
	for _, s := range larger.Body {
		has[shape(s)] = true
	}
	return !slices.ContainsFunc(smaller.Body, func(s program.Stmt) bool { return !has[shape(s)] })
}

func tape(n uint64) gen.Tape { return gen.Tape{n, 5 * n, 5*n + 1, 5*n + 2, 5*n + 3, 5*n + 4} }

func TestDeletingANumberLeavesTheOtherStatements(t *testing.T) {
	const tapes = 400
	kept := 0
	for n := range uint64(tapes) {
		at := 1 + int(n%5)
		whole, rest := tape(n).Program(program.Web, program.Core), slices.Delete(tape(n), at, at+1).Program(program.Web, program.Core)
		if len(rest.Body) < len(whole.Body) && keeps(whole, rest) {
			kept++
		}
	}
	if kept < tapes*3/4 { // the others had shared something with it
		t.Errorf("of %d programs, %d lose just that statement", tapes, kept)
	}
}

func TestATapeMayHaveAnyLength(t *testing.T) {
	for _, length := range []int{0, 1, 10000} {
		source := make(gen.Tape, length).Program(program.Node, program.Node.Features()).String()
		if _, err := program.Parse("", source); err != nil || source == "" {
			t.Errorf("%d numbers give %q: %v", length, source, err)
		}
	}
}
