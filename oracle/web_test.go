package oracle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
	"github.com/loopcheck/loopcheck/runners/enginetest"
)

const webPrologue = "const log = console.log, div = document.createElement('div');\n"

// webCases holds what browsers print, with | between the lines.
var webCases = []struct{ name, source, want string }{
	{"what no browser has", `log(typeof Missing, window.missing, 'missing' in document, div.missing, Math.missing);
		try { Missing } catch (e) { log(e) }`, "undefined undefined false undefined undefined|ReferenceError"},
	{"a program's own properties", `div.mine = 1; class Own extends Event { mine = 2 }
		class Custom extends CustomEvent { get detail() { return 3 } }
		log(div.mine, new Own('a').mine, new Custom('a').detail)`, "1 2 3"},
	{"globals that may be hidden or replaced", `let status = 1; var screen = 2, navigator = 3; function open() { return 4 }
		log(status, screen, typeof navigator, open())`, "1 2 object 4"},
	{"an element as a global", `div.id = 'box'; log(typeof box); document.body.append(div);
		log(box === div, 'box' in window); div.remove(); log(typeof box)`, "undefined|true true|undefined"},
	{"lists that stay the same and live", `const nodes = div.childNodes, elements = div.children;
		div.append('text', document.createElement('p')); nodes[5] = div;
		log(div.classList === div.classList, nodes === div.childNodes, nodes.length, elements.length, nodes[5]);
		div.firstChild.remove(); log(nodes[0] === elements[0], nodes[1])`, "true true 2 1 undefined|true undefined"},
	{"passive by default", `for (const target of [window, document, document.body, div]) {
			target.addEventListener('wheel', (e) => e.preventDefault(), { once: true });
			log(target.dispatchEvent(new Event('wheel', { cancelable: true })));
		}
		addEventListener('wheel', (e) => e.preventDefault(), { passive: false });
		log(dispatchEvent(new Event('wheel', { cancelable: true })))`, "true|true|true|false|false"},
	{"the types that onerror gets", `onerror = (...args) => { log(args.map((arg) => typeof arg).join()); return true };
		setTimeout(() => { throw new Error('x') })`, "string,string,number,number,object"},
	{"the end of loading", `onload = (e) => log('load', e.target === document);
		addEventListener('DOMContentLoaded', () => log('bubbled'));
		document.addEventListener('DOMContentLoaded', () => { log('ready'); queueMicrotask(() => log('job')) });
		log('script')`, "script|ready|job|bubbled|load true"},
	{"a body after an abort", `const controller = new AbortController();
		fetch('/a', { signal: controller.signal }).then((response) => {
			controller.abort();
			response.text().catch(log); response.json().catch(log);
			queueMicrotask(() => log(response.bodyUsed));
		})`, "AbortError|AbortError|false"},
	{"the host's classes", `const { reason } = AbortSignal.abort();
		log(reason instanceof DOMException, reason.code, window instanceof EventTarget, div instanceof HTMLDivElement);
		onmessage = (e) => { e.data = 2; log(e instanceof MessageEvent, e.data) }; postMessage(1)`, "true 20 true true|true 1"},
	{"bad arguments", `for (const call of [() => div.getAttribute(), () => new Event('a', 1), () => AbortSignal.any('')]) {
			try { call() } catch (e) { log(e) }
		}`, "TypeError|TypeError|TypeError"},
}

func TestWebCases(t *testing.T) {
	for _, c := range webCases {
		got, err := oracle.Predict(parse(t, webPrologue+c.source), program.Web)
		if err != nil || strings.Join(got.Lines, "|") != c.want {
			t.Errorf("%s: got %q, %v, want %q", c.name, got.Lines, err, c.want)
		}
	}
}

func TestWebCasesOnChrome(t *testing.T) {
	t.Parallel()
	chrome := enginetest.Open(t, "chrome")
	for _, c := range webCases {
		if _, trace := replay(t, chrome, webPrologue+c.source); strings.Join(trace.Lines, "|") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, trace.Lines, c.want)
		}
	}
}

func TestLoadingEndsAtAnyTime(t *testing.T) {
	p := parse(t, `document.addEventListener('DOMContentLoaded', () => console.log('A'));
		onload = () => console.log('B');
		setTimeout(() => console.log('T'))`)
	outputs, _, err := oracle.Enumerate(p, program.Web, 10)
	var got []string
	for _, lines := range outputs {
		got = append(got, strings.Join(lines, ""))
	}
	if slices.Sort(got); err != nil || !slices.Equal(got, []string{"ABT", "ATB", "TAB"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatOnlyBrowsersHaveIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		`typeof requestResize`:                               "test.js:2:8: requestResize is not modelled",
		`'onanimationend' in window`:                         "onanimationend is not",
		`onresize = log`:                                     "onresize is not",
		`div.onkeydown = log`:                                "HTMLElement.onkeydown is not",
		`document.createElement('button').disabled = true`:   "HTMLButtonElement.disabled is not",
		`document.location`:                                  "document.location is not",
		`JSON.stringify(performance)`:                        "performance.toJSON is not",
		`onmessage = (e) => e.origin; postMessage(1)`:        "MessageEvent.origin is not",
		`div.onclick = (e) => e.clientX; div.click()`:        "PointerEvent.clientX is not",
		`div.children.forEach`:                               "HTMLCollection.forEach is not",
		`[].toLocaleString`:                                  "Array.prototype.toLocaleString is not",
		`new Error().hasOwnProperty('stack')`:                "stack is not",
		`for (const key in new EventTarget());`:              "host object",
		`document.firstChild`:                                "the content of document is not",
		`document.querySelector('script')`:                   "the content of head is not",
		`({ setTimeout }).setTimeout(log)`:                   "another object than the window",
		`onerror = (text) => text === 'x'; reportError(1)`:   "onerror's message is not",
		`onerror = (text) => text.length; reportError(1)`:    "onerror's message is not",
		`onerror = (a, b, line) => line > 0; reportError(1)`: "onerror's line is not",

		`addEventListener('pageshow', log)`:                                    "test.js:2:1: the event pageshow is not",
		`addEventListener('readystatechange', log, true)`:                      "the event readystatechange is not",
		`addEventListener('lo' + 'ad', log)`:                                   "the event load is not",
		`div.addEventListener('focusin', log)`:                                 "the event focusin is not",
		`div.addEventListener('keydown', log)`:                                 "the event keydown is not",
		`new MessageChannel().port1.addEventListener('messageerror', log)`:     "the event messageerror is not",
		"// loopcheck: click body\naddEventListener('mouseup', dispatchEvent)": "the event mouseup is not",

		`const location = 1`: "test.js:2:7: syntax error: to declare the global location again is a SyntaxError in a page",
		`class window {}`:    "global window again",
		`function top() {}`:  "global top again",
		`let undefined`:      "global undefined again",
	} {
		if _, err := oracle.Predict(parse(t, webPrologue+source), program.Web); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
