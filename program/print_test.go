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

func TestTidyTextPrintsAsItself(t *testing.T) {
	for _, source := range []string{
		"a = b ? c : (d, e);",
		"x = (a + b) * c - -d + +e - (f - g);",
		"x = (a < b) < c;",
		"x = a < (b < c);",
		"x = (-a) ** b ** c;",
		"x = (a || b) ?? c ?? (d && e);",
		"x = - -a + typeof b + !!c;",
		"x ??= a?.b.c?.[d]?.(e);",
		"(a?.b).c;",
		"(1).toFixed(1e+21, 0.5, 1e-7);",
		"new (f())();",
		"new a.B().c();",
		"({ a } = b);",
		"(function () {})();",
		"(async () => {})();",
		"f(x => ({ x }), (a, b = 1, ...c) => a, async x => await x);",
		"const [a, , b = 2, ...c] = d, { e, f: g = 1, ...h } = i;",
		"x = { 'a b': 1, [k]: 2, '1': 3, ...y };",
		"x = `a\\`${b}\\$` + 'it\\'s\\n\\u0000';",
		"for (const k in o) f(k);",
		"for (let i = ('a' in o); ; ) break;",
		"a: for (;;) continue a;",
		"if (a) {\n  b;\n} else if (c) {\n  d;\n} else {\n  e;\n}",
		"do {\n  a;\n} while (b);",
		"switch (a) {\n  case 1:\n    b;\n  default:\n}",
		"try {\n  a;\n} catch {} finally {}",
		"async function* f() {\n  'use strict';\n  for await (x of y) yield* x;\n}",
		"class A extends B {\n  static #n = 1;\n  m;\n  static {}\n  get x() {\n    return super.x;\n  }\n  async *[k]() {}\n}",
		"p\n  .then(() => {\n    a;\n  })\n  .catch(f);",
		"// loopcheck: module\n// loopcheck: click #a\nimport { a as b, c } from 'fs';\nawait b;",
	} {
		want := strings.Replace(source, "; ; )", ";;)", 1) + "\n"
		if got := mustParse(t, source).String(); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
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

func TestReadTakesFilesAsPeopleSaveThem(t *testing.T) {
	const want = "f('é', `a\\nb`);\n"
	for name, saved := range map[string]string{
		"byte-order mark": "\ufefff('é', `a\nb`)",
		"CRLF":            "f('é', `a\r\nb`)\r\n",
		"shebang":         "#!/usr/bin/env node\nf('é', `a\nb`)",
		"CR":              "// old\rf('é', `a\rb`)\r",
		"UTF-16":          "\xff\xfef\x00(\x00'\x00\xe9\x00'\x00,\x00`\x00a\x00\n\x00b\x00`\x00)\x00",
	} {
		if p, _, err := Read(name, strings.NewReader(saved)); err != nil || p.String() != want {
			t.Errorf("%s: got %v, %v", name, p, err)
		}
	}
	if _, _, err := Read("big.js", strings.NewReader(strings.Repeat(";", maxSourceSize+1))); err == nil {
		t.Error("a file past the limit was read")
	}
}

func TestUsesAndHost(t *testing.T) {
	for _, c := range []struct {
		source, uses string
		host         Host
	}{
		{"Promise.any([]); setTimeout(f)", "sync,promises,combinators,timeouts", Web},
		{"function fetch() {} function process() {} fetch(process)", "sync", Web},
		{"Promise.prototype.then = f; p.constructor = 1", "sync,promises,odd-thenables,patches", Web},
		{"window.addEventListener('message', f); port.addEventListener('error', f)", "sync,window-messages", Web},
		{"require('node:fs'); process.on('uncaughtException', f)", "sync,errors,files", Node},
		{"if (typeof process !== 'undefined') process.nextTick(f)", "sync,next-tick", Web},
	} {
		if p := mustParse(t, c.source); p.Uses().String() != c.uses || p.Host() != c.host {
			t.Errorf("%s: got %v on %v, want %v on %v", c.source, p.Uses(), p.Host(), c.uses, c.host)
		}
	}
}
