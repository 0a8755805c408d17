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

func TestOnlyADeviationRejectsAReadAtOnce(t *testing.T) {
	p := parse(t, oracle.Describe(program.AbortRejectsRead).Witness)
	atOnce, inTask := program.Trace{Lines: []string{"AbortError", "job"}}, program.Trace{Lines: []string{"job", "AbortError"}}
	for _, c := range []struct {
		trace   program.Trace
		allowed program.Deviations
		want    oracle.Verdict
	}{{inTask, 0, oracle.Conforms}, {atOnce, 0, oracle.Violates}, {atOnce, program.AbortRejectsRead, oracle.Deviates}} {
		if j, err := oracle.Judge(p, program.Web, c.trace, c.allowed); err != nil || j.Verdict != c.want {
			t.Errorf("%q with %q allowed is judged %v, %v", c.trace.Lines, c.allowed, j.Verdict, err)
		}
	}
}
