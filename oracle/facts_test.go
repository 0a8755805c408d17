package oracle_test

import (
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// checkFacts takes names of facts, with "-" before those that must be absent.
func checkFacts(t *testing.T, facts *oracle.Facts, names string) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		text, absent := strings.CutPrefix(name, "-")
		var fact oracle.Fact
		if err := fact.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		if facts.Has(fact) == absent {
			t.Errorf("want %s", name)
		}
	}
}

func TestFacts(t *testing.T) {
	for source, want := range map[string]string{
		`(async () => { await { then(f) { f(Promise.resolve()); } }; })()`:                    "await:of-thenable await:in-async-function thenable-answers:of-fulfilled -await:of-promise",
		`Promise.reject().finally(() => 1).catch(() => {})`:                                   "finally:of-rejected finally-callback:after-reject finally-result:of-primitive -finally-callback:after-fulfil",
		`setTimeout(() => queueMicrotask(() => clearTimeout(0)), 5)`:                          "clear-nothing:in-timer clear-nothing:in-microtask delay:from-4 -delay:from-8 -clear-nothing:in-script",
		`(() => { 'use strict'; })()`:                                                         "strict-code",
		`new Promise(() => 1); Promise.reject().catch(() => {});`:                             "executor-result:of-primitive -recover",
		`const it = (async function* () {})(); it.throw().catch(() => {}).then(); it.next();`: "request-after-end recover -executor-result",
		`for (let i = 0; i < 5; i++) { queueMicrotask(() => {}); continue; }`:                 "continue:from-4 queued-jobs:from-4 queue-job:while-jobs-wait -queued-jobs:from-8 -break",
	} {
		t.Run(source, func(t *testing.T) {
			p, err := program.Parse("", source)
			if err != nil {
				t.Fatal(err)
			}
			checkFacts(t, oracle.FactsOf(t.Context(), p, program.Web), want)
		})
	}
}

func TestOnlyStepsUpToTheWrongLineCount(t *testing.T) {
	p, err := program.Parse("", `console.log('a'); Promise.race([]); console.log('b'); Promise.all([]); console.log('c'); Promise.allSettled([]);`)
	if err != nil {
		t.Fatal(err)
	}
	for observed, want := range map[string]string{"a": "race -all", "b a c": "race -all", "c a b": "race all -all-settled", "a x": "all-settled"} {
		t.Run(observed, func(t *testing.T) {
			checkFacts(t, oracle.FactsBefore(t.Context(), p, program.Web, 0, []string{"a", "b", "c"}, strings.Fields(observed)), want)
		})
	}
}
