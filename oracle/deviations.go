package oracle

import "github.com/loopcheck/loopcheck/program"

// A Departure describes one deviation.
type Departure struct {
	// Summary says what an engine does in place of the rule, and Link where the rule is.
	Summary, Link string
	// Witness is a program that shows it.
	Witness string
}

// Describe returns the description of a single deviation.
func Describe(d program.Deviations) Departure { return departures[d] }

const timerSteps = html + "timers-and-user-prompts.html#timer-initialisation-steps"

// atDepth runs the witness's function last inside so many nested timers.
const atDepth = `const nest = n => (n > 0 ? setTimeout(nest, 0, n - 1) : last());
`

// clampWitness prints "second" first only if the first timer was clamped, since a
// message starts again at depth 0.
const clampWitness = `function race() {
  setTimeout(() => console.log('first'), 0);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => setTimeout(() => console.log('second'), 0);
  port2.postMessage(0);
}
` + atDepth

const intervalWitness = `let runs = 0;
const id = setInterval(() => {
  console.log('interval');
  if (++runs === 2) clearInterval(id);
  else setTimeout(() => console.log('timeout'), 5);
}, 5);
`

var departures = map[program.Deviations]Departure{
	program.TryWraps: {
		"Promise.try wraps a promise that its callback returns, as the standard did until 2026.",
		ecma + "sec-promise.try",
		`Promise.try(() => Promise.resolve()).then(() => console.log('try'));
Promise.resolve().then(() => console.log('tick'));
`},
	program.SyncIteratorLeftOpen: {
		"A sync iterator under for await or yield* is not closed when an item is rejected or throw() is missing, as before 2025.",
		ecma + "sec-asyncfromsynciteratorcontinuation",
		`function* source() {
  try { yield Promise.reject(1); } finally { console.log('closed'); }
}
(async () => { for await (const item of source()); })().catch(() => console.log('caught'));
`},
	program.FromAsyncLateRejection: {
		"Array.fromAsync closes the iterator after its next() has failed, and so rejects later.",
		ecma + "sec-array.fromasync",
		`Array.fromAsync([Promise.reject(1)]).catch(() => console.log('rejected'));
Promise.resolve().then().then().then(() => console.log('tick 3'));
`},
	program.FromAsyncCloseFails: {
		"If the iterator's return() throws, Array.fromAsync never settles. If it is rejected, it is called again and its error wins.",
		ecma + "sec-asynciteratorclose",
		`async function* source() {
  try { yield 1; } finally { throw 'from finally'; }
}
Array.fromAsync(source(), () => { throw 'from mapper'; }).catch(console.log);
`},
	program.ClosesAfterThrow: {
		"A sync iterator under for await or yield* is closed after its own next() or throw() has thrown.",
		ecma + "sec-%25asyncfromsynciteratorprototype%25.next",
		`const broken = { next() { throw 1; }, return() { console.log('closed'); return {}; } };
(async () => { for await (const item of { [Symbol.iterator]: () => broken }); })().catch(() => console.log('caught'));
`},
	program.RejectedReturnResumes: {
		"When return() on an async generator inside yield* is given a rejected promise, the inner iterator gets next(), not throw().",
		ecma + "sec-asyncgeneratorunwrapyieldresumption",
		`async function* inner() { yield 1; yield 2; }
const outer = (async function* () { yield* inner(); })();
outer.next();
outer.return(Promise.reject('no')).then(r => console.log('resumed', r.value), e => console.log('rejected', e));
`},
	program.UnusedThenDropped: {
		"A then() or catch() whose result is not used makes no promise, so a thenable that its handler returns is never adopted.",
		ecma + "sec-newpromisereactionjob",
		`Promise.resolve().then(() => ({ then() { console.log('adopted'); } }));
console.log('end');
`},
	program.CaptureNotFirst: {
		"On a target that is no node, all listeners run in one pass in the order that they were added, and not the capturing ones first.",
		dom + "concept-event-dispatch",
		`const target = new EventTarget();
target.addEventListener('ping', () => console.log('plain'));
target.addEventListener('ping', () => console.log('capture'), true);
target.dispatchEvent(new Event('ping'));
`},
	program.AbortRemovesTwin: {
		"A signal whose listener is gone still removes the same callback, if that was added again without it.",
		dom + "add-an-event-listener",
		`const target = new EventTarget(), controller = new AbortController();
const listener = () => console.log('called');
target.addEventListener('ping', listener, { signal: controller.signal });
target.removeEventListener('ping', listener);
target.addEventListener('ping', listener);
controller.abort();
target.dispatchEvent(new Event('ping'));
`},
	program.NoClamp: {
		"Deeply nested timers are not raised to 4 ms.", timerSteps,
		`function last() {
  setTimeout(() => console.log('3 ms'), 3);
  setTimeout(() => console.log('0 ms'), 0);
}
` + atDepth + "nest(6);\n"},
	program.EarlyClamp: {
		"Nested timers are raised to 4 ms from depth 4, not 6.", timerSteps,
		clampWitness + "const last = race;\nnest(4);\n"},
	program.DepthInMicrotasks: {
		"A timer set in a microtask inherits the nesting depth of the task before it.", timerSteps,
		clampWitness + "const last = () => queueMicrotask(race);\nnest(9);\n"},
	program.IntervalOnGrid: {
		"An interval is started again before its callback, for the next point on a fixed grid.", timerSteps, intervalWitness},
	program.IntervalFromStart: {
		"An interval's next run is counted from the start of its callback, not from the end.", timerSteps, intervalWitness},
	program.ObserversByCreation: {
		"Mutation observers are called in the order that they were made, not in the order that they got records.",
		dom + "notify-mutation-observers",
		`const a = document.createElement('i'), b = document.createElement('i');
new MutationObserver(() => console.log('a')).observe(a, { attributes: true });
new MutationObserver(() => console.log('b')).observe(b, { attributes: true });
b.id = 'changed';
a.id = 'changed';
`},
	program.LateObserverMicrotask: {
		"A mutation seen by an observer that is about to be called queues no new microtask.",
		dom + "queue-a-mutation-observer-microtask",
		`const [a, b, c] = ['i', 'i', 'i'].map(tag => document.createElement(tag));
const watch = (node, f) => new MutationObserver(f).observe(node, { attributes: true });
watch(a, () => { b.id = 'again'; queueMicrotask(() => console.log('microtask')); });
watch(b, () => {});
watch(c, () => console.log('observer'));
b.id = a.id = 'changed';
queueMicrotask(() => { c.id = 'changed'; });
`},
	program.ErrorBeforeMicrotasks: {
		"The error event for a callback that throws comes before that callback's microtasks.",
		"https://webidl.spec.whatwg.org/#invoke-a-callback-function",
		`addEventListener('error', event => { event.preventDefault(); console.log('error'); });
setTimeout(() => { queueMicrotask(() => console.log('microtask')); throw 1; });
`},
	program.PortsUnordered: {
		"Messages keep their order on each port, but not across ports.",
		html + "web-messaging.html#unshipped-port-message-queue",
		`const a = new MessageChannel(), b = new MessageChannel();
a.port1.onmessage = b.port1.onmessage = event => console.log(event.data);
a.port2.postMessage('a1');
a.port2.postMessage('a2');
b.port2.postMessage('b1');
`},
	program.NullBodyTask: {
		"Reading a response that has no body takes a task.",
		"https://fetch.spec.whatwg.org/#concept-body-consume-body",
		`new Response().text().then(() => console.log('body'));
Promise.resolve().then().then(() => console.log('tick 2'));
`},
	program.AbortRejectsRead: {
		"An abort rejects the read of a body at once, and not in a task.",
		"https://fetch.spec.whatwg.org/#body-fully-read",
		`const controller = new AbortController();
fetch('/a', { signal: controller.signal }).then(response => {
  response.text().catch(error => console.log(error.name));
  controller.abort();
  queueMicrotask(() => console.log('job'));
});
`},
	program.TimersPhaseRepeats: {
		"If a job after the last timer of a phase starts a timer, timers that have become due run before the immediates.",
		"https://github.com/libuv/libuv/pull/4250",
		`setTimeout(() => {
  setTimeout(() => console.log('timeout'));
  setImmediate(() => console.log('immediate'));
  queueMicrotask(() => {
    const start = Date.now();
    while (Date.now() - start < 5);
    setTimeout(() => {}, 9);
  });
});
`},
	program.ModuleInPollPhase: {
		"An ES module runs in the poll phase and not before the loop, so its immediate passes an overdue timer.", nodeGuide,
		`// loopcheck: module
setTimeout(() => console.log('timeout'));
setImmediate(() => console.log('immediate'));
const start = Date.now();
while (Date.now() - start < 5);
`},
	program.ImmediateBeforeDrain: {
		"The queues that an uncaught exception left may be drained only after the first immediate, and not before it.", nodeGuide,
		`process.on('uncaughtException', () => {});
setTimeout(() => {
  setImmediate(() => console.log('immediate'));
  process.nextTick(() => { throw 1; });
  process.nextTick(() => console.log('tick'));
}, 20);
`},
}
