package program

import (
	"errors"
	"strings"
	"testing"
)

func mustParse(t *testing.T, source string) *Program {
	t.Helper()
	p, err := Parse("test.js", source)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOperatorsGroupAsTheStandardSays(t *testing.T) {
	for source, want := range map[string]string{
		"a < b < c":          "(a < b) < c;\n",
		"a instanceof b < c": "(a instanceof b) < c;\n",
		"a - b - c":          "a - b - c;\n",
		"a\n++b":             "a;\n++b;\n",
	} {
		if got := mustParse(t, source).String(); got != want {
			t.Errorf("%q printed as %q, want %q", source, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"x = /a/":                      "test.js:1:5: a regular expression is not modelled",
		"\n'é', 1n":                    "test.js:2:6: BigInt is not modelled",
		"f`a`":                         "a tagged template",
		"export default 1":             "this use of export",
		"await 1;\nx = /a/":            "test.js:2:5: a regular expression",
		"let a; var a":                 "a is already declared",
		"function f(a) { let a }":      "a is already declared",
		"function* f() { yield*; }":    "yield* needs a value",
		"const a":                      "syntax error",
		"'use strict'; arguments = 1":  "cannot be bound",
		"function f() { super.x }":     "super",
		"x = {a = 1}":                  "syntax error",
		"class A { m() { this.#x } }":  "#x is not declared",
		"// loopcheck: dance":          "unknown directive",
		"// loopcheck: module\nreturn": "return outside",
		"x = " + strings.Repeat("1 + ", 5000) + "1": "nested deeper",
	} {
		_, err := Parse("test.js", source)
		if refusal := (&Error{}); !errors.As(err, &refusal) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", source, err, want)
		}
	}
}
