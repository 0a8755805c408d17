package corpus

import (
	"strings"
	"testing"
)

func TestVerifyFindsFlaws(t *testing.T) {
	for text, want := range map[string]string{
		sample(t, "-- legal --\nend\nlong\nshort\n", ""):                            "the legal outputs are",
		sample(t, "hosts: web", "hosts: web, node", ", 2)", ", 1)", ", 1)", ", 0)"): "hold only on web",
		sample(t, "short\nlong\nend", "end\nshort\nlong"):                           "the tempting answer is legal",
		sample(t, "('end');", "('end');"+strings.Repeat("\n;", 13)):                 "has 16 lines",
		sample(t, "('end')", "(Date.now())"):                                        "depends on the clock",
		sample(t, "('end');", "('end'); process.nextTick(() => {});"):               "the web host does not have",
	} {
		if err := read(t, text).Verify(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDuplicates(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{`const f = x => console.log('a', x); f(1)`, "// note\nconst show = n => console.log(\"b\", n);\nshow(1);", true},
		{"function f() {} f(`a`)", "function g() {} g(`b`)", true},
		{`let a, b; f(a, b)`, `let a, b; f(b, a)`, false},
		{`setTimeout(f, 1)`, `setTimeout(f, 2)`, false},
		{`setTimeout(f)`, `queueMicrotask(f)`, false},
		{`addEventListener('error', f)`, `addEventListener('message', f)`, false},
	} {
		if err := (Puzzle{Source: test.a}).Distinct([]Puzzle{{Source: test.b}}); (err != nil) != test.same {
			t.Errorf("%s and %s: got %v", test.a, test.b, err)
		}
	}
}
