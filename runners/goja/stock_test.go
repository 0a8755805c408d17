package goja

import (
	"testing"

	"github.com/loopcheck/loopcheck/runners/internal/batch"
)

func TestWhichScriptsLeaveALoopClean(t *testing.T) {
	for script, want := range map[string]bool{
		"var v = 1; function f() {} queueMicrotask(f); console.log(new Map());": true,
		"const id = setInterval(() => clearInterval(id), 1); throw 1;":          true,
		"undeclared = 1;":                         false,
		"clearTimeout(setInterval(() => {}, 1));": false,
	} {
		bundle, err := compileBundle(batch.Chunk{Bundle: batch.Define + "(0, () => function () { " + script + " });"})
		if err != nil {
			t.Fatal(err)
		}
		loop := newStockLoop()
		if _, err := loop.run(t.Context(), nil, bundle, 0, chunkPings); err != nil || loop.clean() != want {
			t.Errorf("%s: clean is not %t, %v", script, want, err)
		}
	}
}
