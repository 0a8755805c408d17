package program_test

import (
	"testing"

	"github.com/loopcheck/loopcheck/program"
)

func TestContained(t *testing.T) {
	for source, want := range map[string]bool{
		"let n = 0; setTimeout(() => { n++; n = 2; });":              true,
		"for (const x of [1]) Promise.resolve(x).then(console.log);": true,
		"const P = Promise; P.resolve = () => {};":                   false,
		"left = 1;":                      false,
		"delete Math.round;":             false,
		"Object.assign(Math, { a: 1 });": false,
		"[].__proto__.push(1);":          false,
		"var v; console.log(this.v);":    false,
	} {
		p, err := program.Parse("program", source)
		if err != nil {
			t.Fatal(err)
		}
		if p.Contained() != want {
			t.Errorf("%s: contained is not %t", source, want)
		}
	}
}
