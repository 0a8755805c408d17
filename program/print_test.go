package program

import "testing"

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
		"for (let i = ('a' in o);;) break;",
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
		want := source + "\n"
		if got := mustParse(t, source).String(); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}
