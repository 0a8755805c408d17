package oracle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

const (
	asModule     = "// loopcheck: module\n"
	showUncaught = `process.on('uncaughtException', (e, origin) => console.log(e.name, e.code, origin));`
)

// nodeAnswers holds programs with one output, and the status that Node ends them with.
var nodeAnswers = []struct {
	source, output string
	status         int
}{
	{`const fs = require('fs'), show = (e, data) => console.log(e, typeof data);
		fs.readFile(__filename, 'utf8', (e, text) => { show(e, text); fs.readFile(__filename, show); })`, "null string|null object", 0},
	{`const { readFile } = require('fs/promises');
		(async () => { for (const o of [{ encoding: 'utf-8' }, {}, null]) console.log(typeof await readFile(__filename, o)); })()`, "string|object|object", 0},
	{`for (const f of [setTimeout, setInterval, setImmediate, queueMicrotask, process.nextTick, require, e => process.on('uncaughtException', e),
		() => require('fs').readFile(__filename)]) try { f(1); } catch (e) { if (e.code !== 'ERR_INVALID_ARG_TYPE') throw e; console.log(e); }`,
		strings.Repeat("TypeError|", 7) + "TypeError", 0},
	{showUncaught + `Promise.reject(1); Promise.reject(Object.create(new Error()))`,
		"UnhandledPromiseRejection ERR_UNHANDLED_REJECTION unhandledRejection|UnhandledPromiseRejection ERR_UNHANDLED_REJECTION unhandledRejection", 0},
	{showUncaught + `Promise.reject({ name: 'own', stack: '' }); Promise.reject(new RangeError())`,
		"own undefined unhandledRejection|RangeError undefined unhandledRejection", 0},
	{asModule + showUncaught + `throw new RangeError()`, "RangeError undefined unhandledRejection", 0},
	{`exports.a = 1; console.log(module.exports.a, this === exports, typeof globalThis.require, typeof __dirname)`, "1 true undefined string", 0},
	{asModule + `console.log(typeof require, typeof module, typeof exports, typeof __filename)`, "undefined undefined undefined undefined", 0},
	{`console.log(typeof window, typeof Widget, process.nothing, require('fs').nothing, setTimeout(() => {}).id)`,
		"undefined undefined undefined undefined undefined", 0},
	{`let n = 0; const t = setTimeout(() => { console.log(++n); if (n < 3) t.refresh(); })`, "1|2|3", 0},
	{`console.log('a'); throw 1`, "a", 1},
	{`console.log('a'); Promise.reject(1)`, "a", 1},
	{`process.on('uncaughtException', e => { console.log('a'); throw e; }); throw 1`, "a", 7},
	{asModule + `console.log('a'); await new Promise(() => {})`, "a", 13},
}

func TestNodeAnswers(t *testing.T) {
	t.Parallel()
	for _, c := range nodeAnswers {
		p := parse(t, c.source)
		for status, legal := range map[int]bool{c.status: true, 2: false} {
			j, err := oracle.Judge(p, program.Node, program.Trace{Lines: strings.Split(c.output, "|"), Status: status}, 0)
			if err != nil || (j.Verdict == oracle.Conforms) != legal {
				t.Errorf("%s, with status %d: %v %+v, %v", c.source, status, j.Verdict, j.Violation, err)
			}
		}
	}
	for _, name := range []string{"node20", "node26"} {
		t.Run(name, func(t *testing.T) {
			runner := enginetest.Open(t, name)
			for _, c := range nodeAnswers {
				_, trace := replay(t, runner, c.source)
				if !slices.Equal(trace.Lines, strings.Split(c.output, "|")) || trace.Status != c.status {
					t.Errorf("%s: printed %q, and ended with %d", c.source, trace.Lines, trace.Status)
				}
			}
		})
	}
}

func TestWhatNodeHasAndTheModelLacksIsRefused(t *testing.T) {
	for source, name := range map[string]string{
		`setTimeout(() => {}).unref()`: "Timeout.unref",
		`+setTimeout(() => {})`:        "Timeout.[Symbol.toPrimitive]",
		`process.exitCode = 3`:         "process.exitCode",
		`process.on('exit', () => {})`: "the process event exit",
		`typeof Buffer`:                "Buffer",
		`require('events')`:            "the module events",
		`require('fs').readFileSync`:   "fs.readFileSync",
		`require.main === module`:      "require.main",
		`module.parent`:                "module.parent",
		`const module = 1`:             "declaring module again",
		`__filename.length`:            "__filename",
		`require('fs').readFile(__filename, { flag: 'a+' }, () => {})`:            "an option of readFile",
		`require('fs').readFile(__filename, (e, data) => console.log('' + data))`: "a file's contents",
	} {
		_, err := oracle.Predict(parse(t, source), program.Node)
		if err == nil || !strings.Contains(err.Error(), ":1:") || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v, want a refusal of %s", source, err, name)
		}
	}
}

// afterExceptions holds programs for which Node has one order, and Bun and Deno have been seen to take another.
var afterExceptions = []string{
	`setImmediate(() => { setTimeout(A); setImmediate(B); busy(5); throw 1; })`,
	`process.nextTick(() => { throw 1; }); process.nextTick(M); setTimeout(A); setImmediate(B); busy(5)`,
	`setTimeout(() => { process.nextTick(M); throw 1; }); setTimeout(A); busy(5)`,
}

func TestOnlyNodeKeepsToNodeAfterAnException(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]oracle.Verdict{
		"node20": oracle.Conforms, "node26": oracle.Conforms, "bun": oracle.Violates, "deno": oracle.Violates,
	} {
		t.Run(name, func(t *testing.T) {
			runner := enginetest.Open(t, name)
			for _, source := range afterExceptions {
				p, trace := replay(t, runner, helpers+"process.on('uncaughtException', C);"+source)
				j, err := oracle.Judge(p, program.Node, trace, runner.Info().Deviations)
				if err != nil || j.Verdict != want {
					t.Errorf("%s: %q is judged %v, %v", source, trace.Lines, j.Verdict, err)
				}
			}
		})
	}
}

func TestAFaultIsNotBlamedForWhatSharingCaused(t *testing.T) {
	p := parse(t, `setTimeout(() => console.log('short'), 1);
setTimeout(() => { console.log('long'); queueMicrotask(() => console.log('job')); console.log('end'); }, 2);`)
	for _, c := range []struct {
		lines     []string
		disturbed bool
	}{
		{[]string{"long", "end", "job", "short"}, true},
		{[]string{"long", "job", "end", "short"}, true},
		{[]string{"short", "long", "job", "end"}, false},
	} {
		j, err := oracle.Judge(p, program.Node, program.Trace{Lines: c.lines, Crowded: true}, 0)
		if err != nil || j.Disturbed != c.disturbed || (j.Verdict == oracle.Violates) == c.disturbed {
			t.Errorf("%q is judged %+v, %v", c.lines, j, err)
		}
	}
}
