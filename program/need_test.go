package program_test

import (
	"slices"
	"testing"

	"github.com/loopcheck/loopcheck/program"
)

func TestNeeds(t *testing.T) {
	const required, optional, unneeded = "required", "optional", "not needed"
	for _, test := range []struct {
		source string
		need   program.Need
		want   string
	}{
		{"window.x = 1;", "window", required},
		{"const window = {}; window.x = 1;", "window", unneeded},
		{"(window => window)(); window.x = 1;", "window", required},
		{"if (typeof window === 'object') window.x = 1;", "window", optional},
		{"Promise.any([]);", "Promise.any", required},
		{"class Sub extends Promise {} Sub.any([]);", "Promise.any", required},
		{"AbortSignal.any([]);", "Promise.any", unneeded},
		{"Promise.any ||= () => {}; Promise.any([]);", "Promise.any", optional},
		{"(async () => {})().finally(() => {});", "Promise.prototype.finally", required},
		{"try {} finally {}", "Promise.prototype.finally", unneeded},
		{"[].at?.(0);", "Array.prototype.at", optional},
		{"new Map().forEach(() => {});", "Map.prototype.forEach", required},
		{"try {} catch {}", "optional catch binding", required},
		{"try {} catch (e) {}", "optional catch binding", unneeded},
		{"a?.b;", "optional chaining", required},
		{"a ?? b;", "nullish coalescing", required},
		{"a &&= b;", "logical assignment", required},
		{"a **= b;", "exponentiation", required},
		{"const { ...rest } = a;", "object rest and spread", required},
		{"class A { x; }", "class fields", required},
		{"(class { #x; });", "private fields", required},
		{"class A { #x() {} }", "private methods", required},
		{"class A { static {} }", "static blocks", required},
	} {
		p, err := program.Parse("", test.source)
		if err != nil {
			t.Fatal(err)
		}
		must, may := p.Needs()
		got := unneeded
		if slices.Contains(must, test.need) {
			got = required
		} else if slices.Contains(may, test.need) {
			got = optional
		}
		if got != test.want {
			t.Errorf("in %s, %s is %s; want %s", test.source, test.need, got, test.want)
		}
		if _, err := program.Parse("", test.need.Test()); err != nil {
			t.Errorf("the test for %s: %v", test.need, err)
		}
	}
}
