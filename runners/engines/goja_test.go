package engines_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

var reentrant = []string{"first", "third", "second"}

func TestOwnGojaHost(t *testing.T) {
	runner := enginetest.Open(t, "goja")
	checkAll(t, runner, append(samples(t, "goja-reentrant-drain", "gojaloop-cross-clear"),
		newSample(t, "busy", "const start = Date.now(); while (Date.now() - start < 30); console.log('over');", "over"),
		newSample(t, "throw", "queueMicrotask(() => console.log('job')); setTimeout(console.log, 0, 'timer'); throw 1;", "job\ntimer"),
		newSample(t, "coercion", "setTimeout(console.log, 1, 'one'); setTimeout(console.log, 2 ** 31, 'zero');", "zero\none"),
	)...)
	if trace := run(t, runner, newSample(t, "endless", "setInterval(() => {}, 5);", ""))[0]; trace.End != program.Hung {
		t.Errorf("an endless interval ended as %d", trace.End)
	}
}

func TestStockGojaLoopShowsItsFaults(t *testing.T) {
	runner := enginetest.Open(t, "goja-nodejs")
	list := samples(t, "goja-reentrant-drain", "gojaloop-cross-clear")
	for _, traces := range [][]program.Trace{run(t, runner, list...), {replay(t, runner, list[0]), replay(t, runner, list[1])}} {
		if !slices.Equal(traces[0].Lines, reentrant) {
			t.Errorf("the re-entrant drain is hidden: %q", traces[0].Lines)
		}
		if traces[1].End != program.Crashed || !strings.Contains(traces[1].Detail, "nil pointer") {
			t.Errorf("a panic gave %+v", traces[1])
		}
	}
	// This outlasts the pings by which a stuck loop is found.
	checkAll(t, runner, newSample(t, "long", "setTimeout(console.log, 800, 'long');", "long"))
	if restarts := runner.Restarts(); restarts != 0 {
		t.Errorf("%d restarts", restarts)
	}
}

func TestGojaScriptsLeaveNothingBehind(t *testing.T) {
	for _, name := range []string{"goja", "goja-nodejs"} {
		runner, witness := enginetest.Open(t, name), newSample(t, name, "console.log(typeof left);", "undefined")
		for _, source := range []string{"left = 1;", "setTimeout(() => { this.left = 1; });", "console.log = () => {};"} {
			witness.check(t, run(t, runner, newSample(t, "", source, ""), witness)[1])
			checkAll(t, runner, witness, witness) // in the loops that are kept between batches
		}
	}
}
