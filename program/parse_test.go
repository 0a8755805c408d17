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
		"x = /a/":                     "test.js:1:5: a regular expression is not modelled",
		"\n'é', 1n":                   "test.js:2:6: BigInt is not modelled",
		"f`a`":                        "a tagged template",
		"export default 1":            "this use of export",
		"await 1;\nx = /a/":           "test.js:2:5: a regular expression",
		"await 1; x = /a/":            "test.js:1:14: a regular expression",
		"let a; var a":                "a is already declared",
		"function f(a) { let a }":     "a is already declared",
		"function* f() { yield*; }":   "yield* needs a value",
		"const a":                     "syntax error",
		"'use strict'; arguments = 1": "cannot be bound",
		"function f() { super.x }":    "super",
		"x = {a = 1}":                 "syntax error",
		"class A { m() { this.#x } }": "#x is not declared",
		"class A { get #p() {} set #p(v) {} get #p() {} }": "#p is already declared",
		"class A { static get #p() {} set #p(v) {} }":      "#p is already declared",
		"await 0; {\nimport a from 'b'\n}":                 "import outside the top level",
		"// loopcheck: dance":                              "unknown directive",
		"// loopcheck: module\nreturn":                     "return outside",
		"x = " + strings.Repeat("1 + ", 5000) + "1":        "nested deeper",
	} {
		_, err := Parse("test.js", source)
		if refusal := (&Error{}); !errors.As(err, &refusal) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", source, err, want)
		}
	}
}

func TestOnlyABareStringIsADirective(t *testing.T) {
	for source, want := range map[string]bool{
		"'use strict'":                  true,
		"'a'; 'use strict' // )\n":      true,
		"'use strict' /**/; f(/**/)":    true,
		"('use strict')":                false,
		"('use strict' /* a */ // b\n)": false,
		"('a'); 'use strict'":           false,
		"; 'use strict'":                false,
	} {
		p := mustParse(t, source)
		if again := mustParse(t, p.String()); p.Strict != want || again.Strict != want {
			t.Errorf("%q: strict is %v, and %v once printed, want %v", source, p.Strict, again.Strict, want)
		}
	}
}

func TestImports(t *testing.T) {
	for source, want := range map[string]string{
		"import a from 'b'\n(c)()":      "import a from 'b';\nc();\n",
		"import {a\tas\nb} from \"c\";": "import { a as b } from 'c';\n",
	} {
		if got := mustParse(t, source).String(); got != "// loopcheck: module\n"+want {
			t.Errorf("%q printed as %q, want %q", source, got, want)
		}
	}
}
