package small

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

// A scheduler's hole takes the body of a callback that it calls later.
var (
	basicSchedulers = []part{
		piece(p.Promises, "Promise.resolve().then(() => { $1 });"),
		piece(p.Microtasks, "queueMicrotask(() => { $1 });"),
		piece(p.Timeouts, "setTimeout(() => { $1 });"),
		piece(p.NextTick, "process.nextTick(() => { $1 });"),
		piece(p.Immediates, "setImmediate(() => { $1 });"),
	}
	otherSchedulers = []part{
		piece(p.Async, "(async () => { await 0; $1 })();"),
		piece(p.Promises, "Promise.reject().catch(() => { $1 });"),
		piece(p.Intervals, "{ const id = setInterval(() => { clearInterval(id); $1 }); }"),
		piece(p.Channels, "{ const { port1, port2 } = new MessageChannel(); port1.onmessage = () => { $1 }; port2.postMessage(0); }"),
		piece(p.Mutations, "{ const node = document.createElement('i'); new MutationObserver(() => { $1 }).observe(node, { attributes: true }); node.setAttribute('title', 'x'); }"),
		piece(p.Events, "{ const target = new EventTarget(); target.addEventListener('ping', () => { $1 }); target.dispatchEvent(new Event('ping')); }"),
		piece(p.TimerPromises, "require('timers/promises').setTimeout(0).then(() => { $1 });"),
		piece(p.TimerPromises, "require('timers/promises').setImmediate().then(() => { $1 });"),
	}
	// slowSchedulers wait for real time, or need a page or a process to themselves.
	slowSchedulers = []part{
		piece(p.Frames, "requestAnimationFrame(() => { $1 });"),
		piece(p.Aborts, "AbortSignal.timeout(0).onabort = () => { $1 };"),
		piece(p.Fetch, "fetch('/data').then(() => { $1 });"),
		piece(p.Fetch, "new Response('body').text().then(() => { $1 });"),
		piece(p.Geolocation, "navigator.geolocation.getCurrentPosition(() => { $1 });"),
		piece(p.Files, "require('fs').readFile(__filename, () => { $1 });"),
	}
	schedulers = slices.Concat(basicSchedulers, otherSchedulers)
)

const log = "console.log(#);"

var prints = parts(0, log)

// callbacks sets the ways to call back against each other: side by side, and one inside another.
func callbacks() []part {
	basic, any, slow := cross(basicSchedulers, prints), cross(schedulers, prints), cross(slowSchedulers, prints)
	var nested []part
	for _, outer := range slices.Concat(schedulers, slowSchedulers) {
		inner := cross([]part{outer.fill(text("%s $1", log))}, basic)
		nested = slices.Concat(nested, cross(parts(0, "$1\n$2"), inner, cross([]part{outer}, prints)))
	}
	return slices.Concat(
		cross(parts(0, "$1\n"+log), slices.Concat(any, slow)),
		cross(parts(0, "$1\n$2\n"+log), any, any),
		cross(parts(0, "$1\n$2"), slow, basic[:1]),
		nested,
		cross(parts(0, "$1\n$2"), cross(basicSchedulers, cross(parts(0, log+" $1"), basic)), basic),
		cross(basicSchedulers, cross(parts(0, "$1 $2 "+log), basic, basic)),
		cross(slowSchedulers, cross(parts(0, "$1 $2"), basic[2:3], basic[4:])),
		cross(patches[:1], slices.Concat(basic[1:], cross(otherSchedulers[6:], prints), slow[2:])),
		arguments(),
	)
}

// arguments shows what a callback is given, and what becomes of its result.
func arguments() []part {
	calls := []part{
		piece(p.Microtasks, "queueMicrotask($1$2);"),
		piece(p.Timeouts, "setTimeout($1, 0$2);"),
		piece(p.NextTick, "process.nextTick($1$2);"),
		piece(p.Immediates, "setImmediate($1$2);"),
	}
	none := parts(0, "")
	return slices.Concat(
		cross(calls, parts(0, "(...given) => console.log(#, given)"), parts(0, "", ", 1", ", 1, 2, 3, 4")),
		cross(calls, parts(p.Thenables, "() => ({ then() { console.log(#); } })"), none),
		cross(parts(0, "$1\n$1"), cross(calls, []part{piece(0, "shared", "const shared = () => console.log(#);")}, none)),
		cross(parts(p.Promises, "$1\nPromise.resolve().then().then(() => console.log(#));\nPromise.resolve(1).then(console.log);"), none),
		cross(schedulers, parts(p.Promises, "Promise.resolve().then().then(() => console.log(#)); Promise.resolve(1).then(console.log);")),
		cross(parts(p.TimerPromises, "require('timers/promises').$1"+shown), parts(0, "setTimeout(0, 1)", "setImmediate(1)")),
	)
}

// crowds has many of one thing, in numbers that grow by a fixed factor.
func crowds() []part {
	var counts []part
	for n := 3; n < 1000; n *= 4 {
		counts = append(counts, text("%d", n))
	}
	const each = "for (let i = 0; i < $1; i++) "
	prints := parts(0, "console.log(#, i);")
	rival := piece(p.Timeouts|p.Promises, "setTimeout(() => console.log(#));\nPromise.resolve().then(() => console.log(#));\n$1")
	relays := cross(parts(0, "const relay = i => { if (i < $1) $2 else console.log(#); };\nrelay(0);"), parts(0, "$1"),
		cross(slices.Concat(basicSchedulers[:2], basicSchedulers[3:4]), parts(0, "relay(i + 1);")))
	return slices.Concat(
		cross(cross(parts(0, each+"$2"), parts(0, "$1"), cross(basicSchedulers, prints)), counts),
		cross(slices.Concat(
			parts(p.Promises, "const shared = Promise.resolve().then();\n"+each+"shared.then(() => console.log(#, i));"),
			parts(p.Combinators, "const items = [];\n"+each+"items.push(i);\nPromise.all(items).then(v => console.log(#, v.join()));"),
			parts(p.Async, "for (const name of [#, #]) (async () => { "+each+"await (name < 'b' ? 0 : Promise.resolve()); console.log(name); })();",
				"(async () => { "+each+"await 0; console.log(#); })();\n{ let p = Promise.resolve(); "+each+"p = p.then(); p.then(() => console.log(#)); }"),
			cross([]part{rival}, relays)), counts),
		cross(parts(p.Intervals, "let runs = 0;\nconst id = setInterval(() => { console.log(#); if (++runs === $1) clearInterval(id); });"), counts[:2]),
	)
}

// failures throws, or leaves a rejection, in each kind of callback.
func failures(host p.Host) []part {
	onError := piece(p.Errors, "addEventListener('error', event => { event.preventDefault(); console.log(#, event.error); });")
	onRejection := piece(p.Rejections, "addEventListener('unhandledrejection', event => { event.preventDefault(); console.log(#, event.reason); $1 });")
	onHandled := piece(p.Rejections, "addEventListener('rejectionhandled', () => console.log(#));")
	handle := piece(0, "event.promise.catch(() => console.log(#));")
	if host == p.Node {
		onError.text = "process.on('uncaughtException', error => console.log(#, error));"
		onRejection.text = "process.on('unhandledRejection', (reason, promise) => { console.log(#, reason); $1 });"
		onHandled.text = "process.on('rejectionHandled', () => console.log(#));"
		handle.text = "promise.catch(() => console.log(#));"
	}
	job := cross(basicSchedulers[:1], prints)
	var throws []part
	for _, s := range slices.Concat(parts(0, "$1"), basicSchedulers[1:], otherSchedulers[2:6], slowSchedulers[5:]) {
		throws = append(throws, text("$1\n$2\n$3").fill(onError, s.fill(text("$1 throw 1;").fill(job[0])), s.fill(prints[0])))
	}
	repeating := piece(p.Intervals, "$1\nlet runs = 0;\nconst id = setInterval(() => { if (++runs === 2) clearInterval(id); throw runs; });")
	listens := onRejection.fill(text(""))
	const lone = "const lone = Promise.reject(1);"
	overdue := cross(parts(0, "$1\n$2"), throws, []part{spin})
	return slices.Concat(throws, overdue, []part{repeating.fill(onError)},
		cross(parts(0, "$1\nPromise.reject(1);\nPromise.reject(2);\n$2"), []part{listens, onRejection.fill(job[0])}, job),
		cross(parts(0, "$1\n$2\n$3\n"+lone), []part{listens}, []part{onHandled}, cross(basicSchedulers, parts(0, "lone.catch(() => console.log(#));"))),
		cross(parts(0, "$1\n$2\n"+lone), cross([]part{onRejection}, slices.Concat(job, []part{handle}, cross(basicSchedulers[2:3], []part{handle}))), []part{onHandled}),
		cross(parts(p.Modules, "// loopcheck: module\n$1\n$2"), job, cross(slices.Concat(basicSchedulers[1:2], basicSchedulers[3:4]), prints)),
	)
}
