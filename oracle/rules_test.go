package oracle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopcheck/loopcheck/oracle"
	"github.com/loopcheck/loopcheck/program"
)

// In these programs a capital letter is a callback that prints it.
const helpers = `const say = text => () => console.log(text);
const [A, B, C, M, N] = ['A', 'B', 'C', 'M', 'N'].map(say);
function busy(ms) { const end = Date.now() + ms; while (Date.now() < end); }
function post(f) { const { port1, port2 } = new MessageChannel(); port1.onmessage = f; port2.postMessage(0); }
const nest = (n, f) => (n > 0 ? setTimeout(nest, 0, n - 1, f) : f());
`

type orders struct {
	name, source string
	// legal lists every legal output, the predicted one first.
	legal []string
	// illegal maps outputs to the rule that they break.
	illegal map[string]oracle.Rule
}

// onlyBy follows an output that only some versions of Node print, and comes before the deviation's name.
const onlyBy = " by "

type illegal = map[string]oracle.Rule

func legal(outputs ...string) []string { return outputs }

var webOrders = []orders{
	{"a callback is not interrupted", `setTimeout(() => { A(); queueMicrotask(M); B(); })`,
		legal("A B M"), illegal{"A M B": oracle.RunToCompletion, "A B": oracle.LostCallback, "A B M M": oracle.ExtraCallback}},
	{"one microtask queue", `Promise.resolve().then(A); queueMicrotask(B); Promise.resolve().then(C)`,
		legal("A B C"), illegal{"A C B": oracle.JobOrder}},
	{"a checkpoint after each timer", `setTimeout(() => { A(); queueMicrotask(M); }); setTimeout(B)`,
		legal("A M B"), illegal{"A B M": oracle.MicrotaskCheckpoint}},
	{"equal delays keep their order", `setTimeout(A, 5); setTimeout(B, 5)`, legal("A B"), illegal{"B A": oracle.TimerOrder}},
	{"an earlier, shorter timer goes first", `setTimeout(A, 1); setTimeout(B, 5)`, legal("A B"), illegal{"B A": oracle.TimerOrder}},
	{"an earlier, longer timer is free", `setTimeout(A, 100); setTimeout(B, 0)`, legal("B A", "A B"), nil},
	{"an overdue timer is still free", `setTimeout(A, 20); busy(40); setTimeout(B, 0)`, legal("A B", "B A"), nil},
	{"delays are coerced", `setTimeout(A, 2 ** 32); setTimeout(B, -1); setTimeout(C, 'x')`, legal("A B C"), illegal{"B C A": oracle.TimerOrder}},
	{"silent timers are ordered too", `let n = 0; setTimeout(() => { n = 1; }); setTimeout(() => console.log('n' + n))`,
		legal("n1"), illegal{"n0": oracle.TimerOrder}},
	{"a due timer can be cleared", `setTimeout(() => { A(); clearInterval(id); }); const id = setTimeout(B)`,
		legal("A"), illegal{"A B": oracle.ExtraCallback}},
	{"arguments arrive", `setTimeout(v => console.log('v', v), 0, 1)`, nil, illegal{"v_undefined": oracle.WrongValue}},
	{"an interval starts again after its microtasks",
		`let n = 0; const id = setInterval(() => { A(); if (n++) return clearInterval(id); queueMicrotask(() => setTimeout(M, 5)); }, 5)`,
		legal("A M A"), illegal{"A A M": oracle.TimerOrder}},
	{"no clamp at depth 5", `nest(5, () => { setTimeout(A, 3); setTimeout(B, 0); })`, legal("B A", "A B"), nil},
	{"the clamp at depth 6", `nest(6, () => { setTimeout(A, 3); setTimeout(B, 0); })`, legal("A B"), illegal{"B A": oracle.TimerOrder}},
	{"a microtask is at depth 0", `nest(9, () => queueMicrotask(() => { setTimeout(A, 3); setTimeout(B, 0); }))`, legal("B A", "A B"), nil},
	{"an interval's depth is open after its microtasks", `let n = 0; nest(6, () => { const id = setInterval(() => {
		if (n++) { clearInterval(id); setTimeout(A, 3); setTimeout(B, 0); } else queueMicrotask(() => {}); }); })`, legal("A B", "B A"), nil},
	{"timers and messages are free", `setTimeout(A); post(B)`, legal("A B", "B A"), nil},
	{"ports share one queue", `post(A); post(B)`, legal("A B"), illegal{"B A": oracle.MessageOrder}},
	{"window messages keep their order", `onmessage = e => console.log(e.data); postMessage('A', '*'); postMessage('B', '*')`,
		legal("A B"), illegal{"B A": oracle.MessageOrder}},
	{"ports and window messages are free", `onmessage = A; postMessage(0, '*'); post(B)`, legal("A B", "B A"), nil},
	{"a frame is one task", `requestAnimationFrame(() => { A(); queueMicrotask(M); setTimeout(C); }); requestAnimationFrame(B)`,
		legal("A M B C"), illegal{"A B M C": oracle.MicrotaskCheckpoint, "A M C B": oracle.TaskOrder}},
	{"frames and timers are free", `requestAnimationFrame(A); setTimeout(B)`, legal("B A", "A B"), nil},
	{"microtasks let no frame through", `requestAnimationFrame(A); Promise.resolve().then(M).then(() => busy(40)).then(N)`,
		legal("M N A"), illegal{"M A N": oracle.MicrotaskCheckpoint}},
	{"requests finish in any order", `fetch('/a').then(A); fetch('/b').then(B)`, legal("A B", "B A"), nil},
	{"a body takes a task", `new Response('x').text().then(A); Promise.resolve().then().then().then(M)`,
		legal("M A"), illegal{"A M": oracle.MicrotaskCheckpoint}},
	{"an abort rejects at once", `const c = new AbortController(); fetch('/', { signal: c.signal }).catch(A); c.abort(); queueMicrotask(M)`,
		legal("A M"), illegal{"M A": oracle.JobOrder}},
	{"but after the signal's listeners", `const c = new AbortController(); fetch('/', { signal: c.signal }).catch(A);
		c.signal.onabort = () => queueMicrotask(M); c.abort()`, legal("M A"), illegal{"A M": oracle.JobOrder}},
	{"an abort may miss the read of a body", `const c = new AbortController();
		fetch('/', { signal: c.signal }).then(r => { r.text().then(A, B); c.abort(); })`, legal("B", "A"), nil},
	{"positions come in any order", `const g = navigator.geolocation; g.getCurrentPosition(A); g.getCurrentPosition(B)`, legal("A B", "B A"), nil},
	{"signals time out in order", `AbortSignal.timeout(1).onabort = A; AbortSignal.timeout(1).onabort = B`, legal("A B"), illegal{"B A": oracle.TimerOrder}},
	{"signals and timers are free", `setTimeout(A, 1); AbortSignal.timeout(5).onabort = B`, legal("A B", "B A"), nil},
	{"a scripted click has no checkpoints",
		`const b = document.body; b.addEventListener('click', () => { A(); queueMicrotask(M); }); b.onclick = B; b.click()`,
		legal("A B M"), illegal{"A M B": oracle.RunToCompletion}},
	{"a real click has", "// loopcheck: click body\n" +
		`const b = document.body; b.addEventListener('click', () => { A(); queueMicrotask(M); }); b.onclick = B`,
		legal("A M B"), illegal{"A B M": oracle.MicrotaskCheckpoint}},
	{"one microtask for all mutations", `const e = document.createElement('i'); new MutationObserver(A).observe(e, { attributes: true });
		e.id = 'a'; queueMicrotask(M); e.id = 'b'`, legal("A M"), illegal{"M A": oracle.JobOrder, "A M A": oracle.ExtraCallback}},
	{"an unobserved mutation may queue it", `const e = document.createElement('i'); e.id = 'a'; queueMicrotask(M);
		new MutationObserver(A).observe(e, { attributes: true }); e.id = 'b'`, legal("M A", "A M"), nil},
	{"a callback's error follows its microtasks", `onerror = B; setTimeout(() => { queueMicrotask(M); throw 1; })`,
		legal("M B"), illegal{"B M": oracle.MicrotaskCheckpoint}},
	{"a script's error comes first", `onerror = B; queueMicrotask(M); throw 1`, legal("B M"), illegal{"M B": oracle.RunToCompletion}},
	{"rejections are reported in order", `onunhandledrejection = e => console.log(e.reason);
		Promise.reject('A'); setTimeout(() => Promise.reject('B'))`, legal("A B"), illegal{"B A": oracle.RejectionOrder}},
	{"a late handler races the report", `onunhandledrejection = A; onrejectionhandled = B; const p = Promise.reject(); setTimeout(() => p.catch(C))`,
		legal("C", "A C B"), illegal{"A C": oracle.LostCallback}},
	{"localStorage is synchronous", `queueMicrotask(M); localStorage.setItem('k', 'A'); console.log(localStorage.getItem('k'))`,
		legal("A M"), illegal{"M A": oracle.RunToCompletion}},
}

var nodeOrders = []orders{
	{"ticks before microtasks", `queueMicrotask(M); process.nextTick(A)`, legal("A M"), illegal{"M A": oracle.NextTickOrder}},
	{"but not in a module", "// loopcheck: module\n" + `process.nextTick(A); queueMicrotask(M)`, legal("M A"), illegal{"A M": oracle.NextTickOrder}},
	{"zero is one", `setTimeout(A, 1); setTimeout(B, 0)`, legal("A B"), illegal{"B A": oracle.TimerOrder}},
	{"timer and immediate race", `setTimeout(A); setImmediate(B)`, legal("A B", "B A"), nil},
	{"unless the timer is overdue", `setTimeout(A); setImmediate(B); busy(10)`, legal("A B"), illegal{"B A": oracle.PhaseOrder}},
	{"but not from a module", "// loopcheck: module\n" + `setTimeout(A); setImmediate(B); busy(10)`,
		legal("A B", "B A by module-in-poll-phase"), nil},
	{"from a timer the immediate is first", `setTimeout(() => { setTimeout(A); setImmediate(B); busy(5); })`, legal("B A"), illegal{"A B": oracle.PhaseOrder}},
	{"unless the last drain starts a timer while one waits", `setTimeout(() => { setTimeout(A); setImmediate(B); queueMicrotask(() => setTimeout(M, 9)); })`,
		legal("B A M", "A B M by timers-phase-repeats", "A M B by timers-phase-repeats"), nil},
	{"or after one was cleared", `setTimeout(() => { const t = setTimeout(C); setImmediate(B); queueMicrotask(() => { clearTimeout(t); setTimeout(A); }); })`,
		legal("B A", "A B by timers-phase-repeats"), nil},
	{"but not for a lone timer", `setTimeout(() => { setImmediate(B); queueMicrotask(() => setTimeout(A)); })`, legal("B A"), illegal{"A B": oracle.PhaseOrder}},
	{"and that repeat may begin with an older timer", `setTimeout(() => { setImmediate(B); queueMicrotask(() => setTimeout(M)); }); setTimeout(A)`,
		legal("A B M", "A M B by timers-phase-repeats", "B A M"), nil},
	{"and from a file's callback", `require('fs').readFile(__filename, () => { setTimeout(A); setImmediate(B); })`,
		legal("B A"), illegal{"A B": oracle.PhaseOrder}},
	{"a file may be read at any time", `require('fs').readFile(__filename, A); setImmediate(B)`, legal("B A", "A B"), nil},
	{"immediates run as a batch", `setImmediate(() => { A(); setImmediate(C); process.nextTick(M); }); setImmediate(B)`,
		legal("A M B C"), illegal{"A M C B": oracle.PhaseOrder, "A B M C": oracle.MicrotaskCheckpoint}},
	{"a list runs all that is due", `setTimeout(A, 20); busy(15); setTimeout(B, 10); setTimeout(C, 20); busy(40)`,
		legal("A C B"), illegal{"A B C": oracle.TimerOrder}},
	{"a cleared timer still anchors its list", `const x = setTimeout(C, 10); setTimeout(A, 9); setTimeout(B, 10); clearTimeout(x)`, legal("A B", "B A"), nil},
	{"without one the shorter is first", `setTimeout(A, 9); setTimeout(B, 10)`, legal("A B"), illegal{"B A": oracle.TimerOrder}},
	{"an interval rejoins before its microtasks",
		`let n = 0; const id = setInterval(() => { A(); if (n++) return clearInterval(id); setTimeout(B, 5); queueMicrotask(() => setTimeout(M, 5)); }, 5)`,
		legal("A B A M"), illegal{"A B M A": oracle.TimerOrder}},
	{"a throw may skip the checkpoint", `process.on('uncaughtException', C); setTimeout(() => { queueMicrotask(M); throw 1; }); setTimeout(B)`,
		legal("C B M", "C M B"), nil},
	{"a throw repeats the check phase", `process.on('uncaughtException', C);
		setImmediate(() => { setTimeout(A); setImmediate(B); busy(9); throw 1; })`, legal("C B A"), illegal{"C A B": oracle.PhaseOrder}},
	{"but not for an immediate from the skipped drain", `process.on('uncaughtException', C);
		setImmediate(() => { queueMicrotask(() => { setTimeout(A); setImmediate(B); busy(9); }); throw 1; })`,
		legal("C A B"), illegal{"C B A": oracle.PhaseOrder}},
	{"the drain that a tick skips may come in the check phase", `process.on('uncaughtException', C);
		setTimeout(() => { queueMicrotask(() => { setImmediate(B); setTimeout(A); }); process.nextTick(() => { throw 1; }); })`,
		legal("C B A", "C A B by immediate-before-drain"), nil},
	{"or just before it, which puts a new immediate ahead of a timer", `process.on('uncaughtException', C); setTimeout(A);
		process.nextTick(() => { throw 1; }); process.nextTick(() => { busy(9); setImmediate(B); })`, legal("C A B", "C B A"), nil},
	{"but not of one that was overdue already", `process.on('uncaughtException', C); setTimeout(A); busy(9);
		process.nextTick(() => { throw 1; }); process.nextTick(setImmediate, B)`, legal("C A B"), illegal{"C B A": oracle.PhaseOrder}},
	{"the drain that a timer skips stays in its phase", `process.on('uncaughtException', C);
		setTimeout(() => { queueMicrotask(M); setImmediate(B); throw 1; })`, legal("C M B"), illegal{"C B M": oracle.PhaseOrder}},
	{"a timer that is due in the same list comes before that drain", `process.on('uncaughtException', C);
		setTimeout(() => { process.nextTick(M); throw 1; }); setTimeout(B); busy(5)`, legal("C B M"), illegal{"C M B": oracle.PhaseOrder}},
	{"one in another list comes after it", `process.on('uncaughtException', C);
		setTimeout(() => { process.nextTick(M); throw 1; }); setTimeout(B, 2); busy(5)`, legal("C M B"), illegal{"C B M": oracle.PhaseOrder}},
	{"unless clearing has dropped the first list", `process.on('uncaughtException', C);
		const id = setInterval(() => { clearInterval(id); process.nextTick(M); throw 1; }); setTimeout(B, 2); busy(5)`, legal("C B M", "C M B"), nil},
	{"an overdue timer comes before the drain that a tick skips", `process.on('uncaughtException', C);
		process.nextTick(() => { throw 1; }); process.nextTick(M); setTimeout(A); setImmediate(B); busy(5)`,
		legal("C A M B"), illegal{"C M A B": oracle.PhaseOrder}},
	{"so does the rest of a batch of immediates", `process.on('uncaughtException', C);
		setImmediate(() => { process.nextTick(M); throw 1; }); setImmediate(B)`, legal("C B M"), illegal{"C M B": oracle.PhaseOrder}},
	{"a script that throws skips no drain", `process.on('uncaughtException', C); setTimeout(A); process.nextTick(M); throw 1`,
		legal("C M A"), illegal{"C A M": oracle.MicrotaskCheckpoint}},
	{"the drain before the immediates may be cut short too", `process.on('uncaughtException', () => {}); setImmediate(B);
		for (const _ of [1, 2]) process.nextTick(() => { throw 1; }); process.nextTick(M)`, legal("M B", "B M"), nil},
	{"a refreshed timer goes behind its peers", `const t = setTimeout(A, 5); setTimeout(B, 5); t.refresh()`, legal("B A"), illegal{"A B": oracle.TimerOrder}},
	{"and may run again, until it is cleared", `const t = setTimeout(A); setTimeout(() => { t.refresh(); setTimeout(() => { clearTimeout(t); t.refresh(); }); })`,
		legal("A A"), illegal{"A A A": oracle.ExtraCallback}},
	{"an uncaught error ends the process", `setTimeout(() => { A(); throw 1; }); setTimeout(B)`, legal("A"), illegal{"A B": oracle.ExtraCallback}},
	{"rejections are reported before the next timer", `process.on('unhandledRejection', A).on('rejectionHandled', B);
		let p; setTimeout(() => { p = Promise.reject(); }); setTimeout(() => p.catch(C))`, legal("A C B"), illegal{"C": oracle.LostCallback}},
}

func linesOf(output string) []string {
	lines := strings.Fields(output)
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "_", " ")
	}
	return lines
}

func TestOrders(t *testing.T) {
	for host, table := range map[program.Host][]orders{program.Web: webOrders, program.Node: nodeOrders} {
		for _, c := range table {
			t.Run(string(host)+"/"+c.name, func(t *testing.T) { c.check(t, host) })
		}
	}
}

func (c orders) check(t *testing.T, host program.Host) {
	p := parse(t, helpers+c.source)
	outputs, complete, err := oracle.Enumerate(p, host, 10)
	var got []string
	for _, lines := range outputs {
		got = append(got, strings.Join(lines, " "))
	}
	same := func(output, entry string) bool { return output == strings.Split(entry, onlyBy)[0] }
	if err != nil || !complete || c.legal != nil && !slices.EqualFunc(got, c.legal, same) {
		t.Errorf("enumerated %q (complete %v, %v), want %q", got, complete, err, c.legal)
	}
	if oracle.Ambiguous(p, host) != (len(c.legal) > 1) {
		t.Errorf("Ambiguous disagrees with %q", c.legal)
	}
	for _, entry := range c.legal {
		output, needs, _ := strings.Cut(entry, onlyBy)
		j, err := oracle.Judge(p, host, program.Trace{Lines: linesOf(output)}, program.NodeVersions)
		if err != nil || j.Verdict != oracle.Conforms && j.Verdict != oracle.Deviates || j.Deviations.String() != needs {
			t.Errorf("%s: judged %v %q, %v", entry, j.Verdict, j.Deviations, err)
		}
	}
	for output, rule := range c.illegal {
		j, err := oracle.Judge(p, host, program.Trace{Lines: linesOf(output)}, program.NodeVersions)
		if err != nil || j.Verdict != oracle.Violates || j.Violation.Rule != rule {
			t.Errorf("%s: judged %v %+v, %v, want %s", output, j.Verdict, j.Violation, err, rule)
		}
	}
}

func TestStamps(t *testing.T) {
	const chain = `A(); setTimeout(() => setTimeout(B, 10), 10)`
	const beats = `let n = 0; A(); const id = setInterval(() => { B(); if (n++) clearInterval(id); }, 10)`
	for _, c := range []struct {
		source string
		stamps []float64
		want   oracle.Verdict
	}{
		{chain, []float64{5, 25}, oracle.Conforms},
		{chain, []float64{5, 23.5}, oracle.Conforms}, // within the clock's granularity
		{chain, []float64{5, 16}, oracle.Violates},
		{chain, nil, oracle.Conforms},
		// In time for the second timer, after which the first would print again.
		{`let t; setTimeout(() => { clearTimeout(t); A(); }, 50); t = setTimeout(A, 1)`, []float64{2}, oracle.Violates},
		{beats, []float64{0, 19, 20}, oracle.Conforms}, // on a grid
		{beats, []float64{0, 10, 11}, oracle.Violates},
	} {
		for _, host := range []program.Host{program.Web, program.Node} {
			p := parse(t, helpers+c.source)
			predicted, _ := oracle.Predict(p, host)
			if c.stamps != nil {
				predicted.Lines = predicted.Lines[:len(c.stamps)]
			}
			j, err := oracle.Judge(p, host, program.Trace{Lines: predicted.Lines, Stamps: c.stamps}, 0)
			if err != nil || j.Verdict != c.want || c.want == oracle.Violates && j.Violation.Rule != oracle.TimerEarly {
				t.Errorf("%s on %s at %v: %v %+v, %v", c.source, host, c.stamps, j.Verdict, j.Violation, err)
			}
		}
	}
}

func TestStampsShowASilentTimerBeingPassed(t *testing.T) {
	p := parse(t, helpers+`let n = 0; const id = setInterval(() => { A(); if (n++) clearInterval(id); setTimeout(() => n, 10); }, 10)`)
	j, err := oracle.Judge(p, program.Web, program.Trace{Lines: []string{"A", "A"}, Stamps: []float64{19, 20}}, 0)
	if err != nil || j.Verdict != oracle.Violates || j.Violation.Rule != oracle.TimerOrder {
		t.Errorf("%v %+v, %v", j.Verdict, j.Violation, err)
	}
}

func TestOutputThatDependsOnTheClockIsUndecided(t *testing.T) {
	for _, source := range []string{
		`const t = Date.now(); setTimeout(() => console.log(Date.now() - t), 10)`,
		`console.log(setTimeout(() => {}))`,
		`setTimeout(() => console.log('a')); clearTimeout(setTimeout(() => {}) - 1)`,
		`requestAnimationFrame(time => console.log(time))`,
	} {
		p := parse(t, source)
		j, err := oracle.Judge(p, program.Web, program.Trace{Lines: []string{"77"}}, 0)
		if err != nil || j.Verdict != oracle.Undecided || oracle.Portable(p, program.Web) {
			t.Errorf("%s: %v, %v", source, j.Verdict, err)
		}
	}
}

func TestSpentBudgetIsUndecided(t *testing.T) {
	p := parse(t, `let n = 0; for (let i = 30; i > 0; i--) setTimeout(() => { n++; }, i); setTimeout(() => console.log(n), 99)`)
	if j, err := oracle.Judge(p, program.Web, program.Trace{Lines: []string{"29"}}, 0); err != nil || j.Verdict != oracle.Undecided {
		t.Errorf("judged %v, %v", j.Verdict, err)
	}
}

func TestOnlyARejectedReturnResumes(t *testing.T) {
	p := parse(t, `const it = (async function* () { yield* [1, 2, 3]; })();
		const broken = Object.defineProperty(Promise.resolve(), 'constructor', { get() { throw 0; } });
		for (const answer of [it.next(), it.return(Promise.reject()), it.return(broken)]) answer.then(r => console.log(r.value), console.log);`)
	j, err := oracle.Judge(p, program.Web, program.Trace{Lines: []string{"1", "2", "TypeError"}}, program.RejectedReturnResumes)
	if err != nil || j.Verdict != oracle.Deviates {
		t.Errorf("judged %v, %v", j.Verdict, err)
	}
}

func TestOnePassSkipsAListenerAddedWhileCapturing(t *testing.T) {
	p := parse(t, helpers+`const t = new EventTarget();
		t.addEventListener('x', () => t.addEventListener('x', A), true); t.dispatchEvent(new Event('x'))`)
	if j, err := oracle.Judge(p, program.Web, program.Trace{}, program.CaptureNotFirst); err != nil || j.Verdict != oracle.Deviates {
		t.Errorf("judged %v, %v", j.Verdict, err)
	}
}

func TestAnEngineThatNeedNotClampIsNotEarlyByTheClamp(t *testing.T) {
	p := parse(t, helpers+`(function nest(n) { if (n) setTimeout(nest, 0, n - 1); else setTimeout(A), queueMicrotask(() => setTimeout(B)); })(7)`)
	predicted, _ := oracle.Predict(p, program.Web) // B, and then the clamped A
	trace := program.Trace{Lines: predicted.Lines, Stamps: []float64{1, 1}}
	for allowed, want := range map[program.Deviations]oracle.Rule{0: oracle.TimerEarly, program.NoClamp: oracle.TimerOrder} {
		if j, err := oracle.Judge(p, program.Web, trace, allowed); err != nil || j.Violation == nil || j.Violation.Rule != want {
			t.Errorf("with %q: %+v, %v", allowed, j.Violation, err)
		}
	}
}

func TestTheSummaryIsTrueOfARepeatedLine(t *testing.T) {
	p := parse(t, "console.log('a'); setTimeout(() => console.log('a'));")
	for output, want := range map[string]string{"": "never printed", "a": "too few times", "a a a": "too many times", "a a b": "should not have run"} {
		j, err := oracle.Judge(p, program.Web, program.Trace{Lines: strings.Fields(output)}, 0)
		if err != nil || j.Violation == nil || !strings.Contains(j.Violation.Summary, want) {
			t.Errorf("%q is judged %+v, %v", output, j.Violation, err)
		}
	}
}
