package gen_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/program"
)

// A need that is listed and never met would be reported as untested for no reason, and
// syntax that is not listed would crash an older engine.
func TestNeedsAreThoseOfThePrograms(t *testing.T) {
	listed := maps.Collect(gen.Needs(program.Web.Features() | program.Node.Features()))
	unmet := maps.Clone(listed)
	for _, host := range []program.Host{program.Web, program.Node} {
		for i := range 2000 {
			required, optional := gen.Nth(1, i, host, host.Features()).Needs()
			for _, need := range slices.Concat(required, optional) {
				delete(unmet, need)
				_, isSyntax := need.Sample()
				if isSyntax && listed[need] == 0 {
					t.Fatalf("program %d for %s has %s, which is not listed", i, host, need)
				}
			}
		}
	}
	if len(unmet) > 0 {
		t.Errorf("no program needs %v", unmet)
	}
}
