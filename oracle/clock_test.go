package oracle_test

import (
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// checkDecided judges a line that the idealised run does not print.
func checkDecided(t *testing.T, want oracle.Verdict, sources ...string) {
	t.Helper()
	for _, source := range sources {
		p := parse(t, "const start = Date.now(), say = x => console.log(x ? 'yes' : 'no');\n"+source)
		j, err := oracle.Judge(p, program.Web, program.Trace{Lines: []string{"other"}}, 0)
		if err != nil || j.Verdict != want || oracle.Portable(p, program.Web) != (want == oracle.Violates) {
			t.Errorf("%s: judged %+v, %v", source, j, err)
		}
	}
}

func TestABranchOnTheClockIsUndecided(t *testing.T) {
	checkDecided(t, oracle.Undecided,
		`for (let i = 0; i < 3e8; i++) {} say(Date.now() - start > 50)`,
		`say(Date.now() - start > 1e9)`,
		`say(Date.now() - start === 12345)`,
		`say(Date.now() - start)`,
		`say(Date.now() === start)`,
		`say(start % 1000 === 7)`,
		`say(Math.round((Date.now() - start) / 1000))`,
		`say(new Date() - start < 5)`,
		`say(performance.now() > start)`,
		`say([start].includes(Date.now()))`,
		`say(new Set([start, Date.now()]).size > 1)`,
		`switch (Date.now() - start) { case 7: say(1); }`,
		`setTimeout(say, Date.now() - start)`,
		`setTimeout(() => say(Date.now() - start < 500), 30)`,
		`setTimeout(() => say(Date.now() - start >= 30), 30)`,
		`setTimeout(() => say(Date.now() - later >= 20), 30); const later = Date.now()`,
		`setTimeout(() => { 1; }, 20); setTimeout(() => say(Date.now() - start >= 30), 20)`,
		`let n = 0; while (Date.now() < start + 5) n++; say(n > 1e5)`,
		`let n = 0; while ((n++, Date.now()) < start + 5); say(n > 1e5)`,
		`requestAnimationFrame(time => say(time >= before)); const before = performance.now()`,
		`say(setTimeout(() => {}) > 1e6)`,
		`say(setTimeout(() => {}) % 2)`,
		`say(setTimeout(() => {}) < setTimeout(() => {}))`,
	)
}

func TestWhatHoldsOnAnyClockIsDecided(t *testing.T) {
	checkDecided(t, oracle.Violates,
		`say(typeof start === 'number' && start && start === start && start !== null)`,
		`say(Date.now() >= start)`,
		`say(start + 5 > start)`,
		`setTimeout(() => say(Date.now() - start >= 20), 30)`,
		`setTimeout(() => setTimeout(() => say(new Date() - start > 50), 30), 30)`,
		`const end = Date.now() + 5; while (Date.now() < end); say(1)`,
		`while (Date.now() - start < 20) {} say(Date.now() - start >= 20)`,
		`for (const end = performance.now() + 5; end > performance.now();); say(1)`,
		`let now; do { now = Date.now(); } while (now - start < 20); say(1)`,
		`requestAnimationFrame(a => requestAnimationFrame(b => say(b > a)))`,
		`const id = setTimeout(say); say(id > 0); clearTimeout(String(id))`,
	)
}

func TestAViolationBeforeTheBranchIsDecided(t *testing.T) {
	checked := parse(t, `console.log('a'); console.log('b'); console.log(Date.now())`)
	j, err := oracle.Judge(checked, program.Web, program.Trace{Lines: []string{"b", "a", "77"}}, 0)
	if err != nil || j.Verdict != oracle.Violates {
		t.Errorf("judged %+v, %v", j, err)
	}
}
