package gen_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

var hosts = []program.Host{program.Web, program.Node}

func TestPrintThenParseIsTheIdentity(t *testing.T) {
	for _, host := range hosts {
		for seed := range 150 {
			p := gen.Programs(host, host.Features()).Example(seed)
			parsed, err := program.Parse("", p.String())
			if err != nil {
				t.Fatalf("%v\n%v", err, p)
			}
			if !cmp.Equal(p, parsed, cmpopts.IgnoreTypes(program.Pos{}), cmpopts.EquateEmpty()) {
				t.Fatalf("another tree for\n%v", p)
			}
		}
	}
}

func TestProgramsEndAndLeaveNothingUncaught(t *testing.T) {
	for _, host := range hosts {
		for _, features := range []program.Features{program.Core, host.Features() &^ (program.Errors | program.Rejections), host.Features()} {
			for i := range 1500 {
				p := gen.Nth(1, i, host, features)
				predicted, err := oracle.Predict(p, host)
				if err != nil || predicted.Uncaught() && !features.Has(program.Errors) {
					t.Fatalf("%v, uncaught %v\n%v", err, predicted.Uncaught(), p)
				}
			}
		}
	}
}

func TestProgramsUseOnlyWhatWasAskedFor(t *testing.T) {
	for _, host := range hosts {
		for feature := range host.Features().Each() {
			var used program.Features
			for i := range 100 {
				used |= gen.Nth(1, i, host, feature).Uses()
			}
			if extra := used &^ gen.Needed(feature); extra != 0 || !used.Has(feature) {
				t.Errorf("programs for %v on %s use %v", feature, host, used)
			}
		}
	}
}

func TestEveryStepIsReached(t *testing.T) {
	for _, host := range hosts {
		var reached oracle.Ops
		for i := range 3000 {
			predicted, _ := oracle.Predict(gen.Nth(2, i, host, host.Features()), host)
			reached = reached.Union(predicted.Ops)
		}
		for op := range oracle.EveryOp() {
			if op.Reachable(host, host.Features()) && !reached.Has(op) {
				t.Errorf("%v is never reached on %s", op, host)
			}
		}
	}
}

func TestCoreProgramsPrintInTwentyPlaces(t *testing.T) {
	const programs = 500
	places := 0
	for i := range programs {
		places += strings.Count(gen.Nth(3, i, program.Web, program.Core).String(), "console.log")
	}
	if places < 20*programs {
		t.Errorf("%.1f places on average", float64(places)/programs)
	}
}

func TestAProgramDependsOnItsSeedAndNumberAlone(t *testing.T) {
	nth := func(seed uint64, i int) string { return gen.Nth(seed, i, program.Web, program.Core).String() }
	first := nth(1, 2)
	if first == nth(2, 1) || first == nth(1, 3) || first != nth(1, 2) {
		t.Error("seed 1, program 2 is not a program of its own")
	}
}
