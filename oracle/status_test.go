package oracle_test

import (
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

func TestAnExitStatusNeedsAReason(t *testing.T) {
	const (
		clean  = `console.log('a'); console.log('b')`
		throws = clean + `; throw 1`
		// race throws only in the less likely order.
		race = `let late; setTimeout(() => { if (!late) throw 1; }, 5); setTimeout(() => { late = true; }, 1)`
	)
	for _, c := range []struct {
		host          program.Host
		source, lines string
		status        int
		broken        oracle.Rule
	}{
		{program.Web, clean, "a b", 1, oracle.Crash},
		{program.Web, clean, "a", 1, oracle.Crash},
		{program.Web, throws, "a b", 0, ""},
		{program.Web, throws, "a b", 1, ""},
		{program.Web, throws, "a b", 3, ""},
		{program.Web, throws, "a b", 101, oracle.Crash},
		{program.Web, throws, "b a", 1, oracle.RunToCompletion},
		{program.Web, race, "", 1, ""},
		{program.Node, clean, "a b", 1, oracle.Crash},
		{program.Node, throws, "a b", 0, ""},
		{program.Node, throws, "a b", 1, ""},
		{program.Node, throws, "a b", 3, oracle.Crash},
		{program.Node, `Promise.reject(1)`, "", 1, ""},
		{program.Node, `process.on('uncaughtException', () => {}); throw 1`, "", 1, oracle.Crash},
		{program.Node, `process.on('uncaughtException', e => { throw e; }); throw 1`, "", 7, ""},
		{program.Node, `process.on('uncaughtException', e => { throw e; }); throw 1`, "", 1, ""},
	} {
		j, err := oracle.Judge(parse(t, c.source), c.host, program.Trace{Lines: strings.Fields(c.lines), Status: c.status}, 0)
		var broken oracle.Rule
		if j.Violation != nil {
			broken = j.Violation.Rule
		}
		if err != nil || j.Verdict == oracle.Undecided || broken != c.broken {
			t.Errorf("%+v: judged %+v, %+v, %v", c, j, j.Violation, err)
		}
	}
}
