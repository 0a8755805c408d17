package oracle_test

import (
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// On V8 behind a compiler, only Array.fromAsync closes the iterator.
func TestCompiledCodeNeedNotShareTheEnginesDeviation(t *testing.T) {
	p := parse(t, `const broken = name => ({ [Symbol.iterator]: () => ({ next() { throw 0; }, return() { console.log(name); return {}; } }) });
		(async () => { for await (const v of broken('syntax')); })().catch(() => {});
		Array.fromAsync(broken('builtin')).catch(() => {});`)
	for lines, want := range map[string]oracle.Verdict{"": oracle.Conforms, "builtin": oracle.Deviates, "syntax builtin": oracle.Deviates, "builtin syntax": oracle.Violates} {
		j, err := oracle.Judge(p, program.Web, program.Trace{Lines: strings.Fields(lines)}, program.ClosesAfterThrow)
		if err != nil || j.Verdict != want {
			t.Errorf("%q is judged %v, %v", lines, j.Verdict, err)
		}
	}
}
