package gen_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/gen"
	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

var hosts = []program.Host{program.Web, program.Node}

// sameTree ignores positions, and takes an empty list for none. go-cmp would need
// minutes, since it compares the items of a list more than once at each level.
func sameTree(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return a.IsValid() == b.IsValid() && !a.IsValid()
	}
	same := true
	switch a.Kind() {
	case reflect.Pointer, reflect.Interface:
		return sameTree(a.Elem(), b.Elem())
	case reflect.Struct:
		for i := 0; i < a.NumField() && a.Type() != reflect.TypeFor[program.Pos](); i++ {
			same = same && sameTree(a.Field(i), b.Field(i))
		}
	case reflect.Slice:
		same = a.Len() == b.Len()
		for i := 0; same && i < a.Len(); i++ {
			same = sameTree(a.Index(i), b.Index(i))
		}
	default:
		return a.Equal(b)
	}
	return same
}

func TestPrintThenParseIsTheIdentity(t *testing.T) {
	for _, host := range hosts {
		for seed := range 150 {
			p := gen.Programs(host, host.Features()).Example(seed)
			parsed, err := program.Parse("", p.String())
			if err != nil {
				t.Fatalf("%v\n%v", err, p)
			}
			if !sameTree(reflect.ValueOf(p), reflect.ValueOf(parsed)) {
				t.Fatalf("another tree for\n%v", p)
			}
		}
	}
}

func TestProgramsEndAndLeaveNothingUncaught(t *testing.T) {
	for _, host := range hosts {
		for _, features := range []program.Features{program.Core, host.Features() &^ (program.Errors | program.Rejections), host.Features()} {
			for i := range 600 {
				for _, p := range []*program.Program{
					gen.Nth(1, i, host, features), tape(uint64(i)).Program(host, features), gen.Programs(host, features).Example(i),
				} {
					predicted, err := oracle.Predict(p, host)
					if err != nil || predicted.Uncaught() && !features.Has(program.Errors) {
						t.Fatalf("%v, uncaught %v\n%v", err, predicted.Uncaught(), p)
					}
				}
			}
		}
	}
}

// givesRejectable reports whether an async iterator in p has as a value a promise that is
// caught at the top level, as the shared ones that may be rejected are.
func givesRejectable(p *program.Program) (found bool) {
	caught := map[string]bool{}
	for line := range strings.Lines(p.String()) {
		if name, _, ok := strings.Cut(line, ".catch("); ok {
			caught[name] = true
		}
	}
	inValue := func(n program.Syntax) bool {
		if result, ok := n.(*program.Object); ok && len(result.Props) == 2 && result.Props[0].Name == "value" {
			name, ok := result.Props[0].Value.(*program.Ident)
			found = found || ok && caught[name.Name]
		}
		return true
	}
	p.Inspect(func(n program.Syntax) bool {
		if o, ok := n.(*program.Object); ok && len(o.Props) == 1 {
			if symbol, ok := o.Props[0].Computed.(*program.Member); ok && symbol.Name == "asyncIterator" {
				program.Inspect(o, inValue)
			}
		}
		return true
	})
	return found
}

func TestAsyncIteratorsGiveRejectedValuesThatGoNoFurther(t *testing.T) {
	giving := 0
	for i := range 2000 {
		p := gen.Nth(100, i, program.Web, program.ForAwait|program.FromAsync|program.WithResolvers)
		if !givesRejectable(p) {
			continue
		}
		giving++
		if predicted, err := oracle.Predict(p, program.Web); err != nil || predicted.Uncaught() {
			t.Fatalf("%d: %v, uncaught %v\n%v", i, err, predicted.Uncaught(), p)
		}
	}
	if giving < 20 {
		t.Errorf("only %d programs give such a value", giving)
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

// BenchmarkPrepare measures what a campaign does for each program before it runs it.
func BenchmarkPrepare(b *testing.B) {
	for i := 0; b.Loop(); i++ {
		p := gen.Nth(1, i, program.Web, program.Web.Features())
		_, _ = p.String(), p.Uses()
	}
}
