package program

import (
	"strings"
	"testing"
)

func TestGlobals(t *testing.T) {
	for source, want := range map[string]string{
		"window.x = 1; console.log(window.x, x)":                     "console window",
		"if (typeof self !== 'undefined') self.y(a)":                 "a",
		"function f(window) { return window } f(window)":             "window",
		"function f() { var a; return [arguments, a, g] } const g=1": "",
		"count = 0; count++; total += 1":                             "total",
		"(class A { m() { return [A, B] } })":                        "B",
		"try { a } catch ({ e = b }) { e }":                          "a b",
	} {
		if got := strings.Join(mustParse(t, source).Globals(), " "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
