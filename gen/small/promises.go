package small

import (
	"slices"

	p "github.com/loopcheck/loopcheck/program"
)

// plainOperands are what most code gives to a promise.
var plainOperands = []part{
	piece(p.Sync, "1"),
	piece(p.Promises, "Promise.resolve(1)"),
	piece(p.Promises, "rejected", "const rejected = Promise.reject(1);\nrejected.catch(() => {});"),
	piece(p.Thenables, "({ then(resolve) { console.log(#); resolve(1); } })"),
}

var operands = slices.Concat(plainOperands, []part{
	piece(p.Sync, "({})"),
	piece(p.Promises, "Promise.resolve(1).then(v => v)"),
	piece(p.Promises, "rejecting", "const rejecting = Promise.resolve().then(() => { throw 1; });\nrejecting.catch(() => {});"),
	piece(p.Thenables, "({ then(resolve, reject) { reject(1); } })"),
	piece(p.Thenables, "({ then(resolve) { resolve(Promise.resolve(1)); } })"),
	piece(p.Thenables, "({ value: 1, then(outer) { outer({ value: this.value, then(inner) { inner(this.value); } }); } })"),
})

// oddOperands break the usual contract of a promise or a thenable.
var oddOperands = slices.Concat(parts(p.OddThenables,
	"({ then() { throw 1; } })",
	"({ then(resolve) { resolve(Promise.resolve(1)); resolve(2); } })",
	"({ then(resolve) { resolve(Promise.resolve(1)); throw 2; } })",
	"({ get then() { console.log(#); return resolve => resolve(1); } })",
	"({ get then() { throw 1; } })",
	"({ then: 1 })",
	"({ constructor: Promise, then(resolve) { console.log(#); resolve(1); } })",
	"Object.assign(() => {}, { then(resolve) { resolve(1); } })",
	"Object.assign(Promise.resolve(1), { then(resolve) { console.log(#); resolve(2); } })",
	"Object.assign(Promise.resolve(1), { constructor: undefined })",
	"Object.defineProperty(Promise.resolve(1), 'constructor', { get() { throw 2; } })",
), []part{piece(p.Subclasses, "Sub.resolve(1)", subclass)})

const subclass = "class Sub extends Promise { then(a, b) { console.log(#); return super.then(a, b); } }"

// shown ends each operation, so that its outcome is printed when it comes.
const shown = ".then(v => console.log(#, v), e => console.log(#, e));"

// mainOperations are the distinct ways in which the language takes a value for a promise.
var mainOperations = slices.Concat(
	parts(p.Promises,
		"try { Promise.resolve($1)"+shown+" } catch (e) { console.log(#, e); }",
		"new Promise(resolve => resolve($1))"+shown,
		"Promise.resolve().then(() => $1)"+shown,
		"Promise.resolve(2).finally((...given) => { console.log(#, given); return $1; })"+shown),
	parts(p.Async,
		"(async () => $1)()"+shown,
		"(async () => { try { console.log(#, await $1); } catch (e) { console.log(#, e); } })();"),
	parts(p.Combinators, "Promise.all([$1])"+shown),
	parts(p.ForAwait, "(async () => { for await (const v of [$1]) console.log(#, v); })()"+shown),
	parts(p.AsyncGenerators,
		"(async function* () { yield $1; })().next()"+shown,
		"(async function* () { return $1; })().next()"+shown,
		"(async function* () { try { return $1; } catch (e) { console.log(#); } })().next()"+shown,
		"(async function* () {})().return($1)"+shown),
)

var otherOperations = slices.Concat(
	parts(p.Promises,
		"Promise.reject($1).catch(e => console.log(#, typeof e));",
		"new Promise(resolve => { resolve($1); resolve(2); })"+shown,
		"new Promise((resolve, reject) => { resolve($1); reject(2); })"+shown,
		"new Promise(resolve => { resolve($1); throw 2; })"+shown,
		"new Promise(() => $1)"+shown,
		"Promise.reject(2).catch(() => $1)"+shown,
		"Promise.reject(2).finally(() => $1)"+shown,
		"Promise.resolve($1).then()"+shown,
		"Promise.resolve($1).then(v => v)"+shown,
		"Promise.resolve($1).catch(e => e)"+shown,
		"Promise.resolve($1).then(() => { throw 2; }, () => 3)"+shown,
		"const shared = Promise.resolve($1);\nshared"+shown+"\nshared"+shown),
	parts(p.Async,
		"(async () => await $1)()"+shown,
		"(async () => { try { return $1; } finally { await 0; } })()"+shown),
	parts(p.Combinators,
		"Promise.all([$1, Promise.resolve(2)])"+shown,
		"const item = $1;\nPromise.all([item, item])"+shown,
		"Promise.allSettled([$1, Promise.resolve(2)])"+shown,
		"Promise.race([$1, Promise.resolve(2)])"+shown,
		"Promise.any([$1, Promise.resolve(2)])"+shown,
		"Promise.any([$1, Promise.reject(2)]).then(v => console.log(#, v), e => console.log(#, e.errors));"),
	parts(p.WithResolvers, "const { promise, resolve } = Promise.withResolvers();\npromise"+shown+"\nresolve($1);"),
	parts(p.PromiseTry, "Promise.try(v => { console.log(#, v); return $1; }, 2)"+shown),
	parts(p.FromAsync,
		"Array.fromAsync([$1])"+shown,
		"Array.fromAsync({ length: 1, 0: $1 })"+shown,
		"Array.fromAsync([2], () => $1)"+shown),
	parts(p.AsyncGenerators, "(async function* () { yield* [$1]; })().next()"+shown),
	cross(parts(p.AsyncGenerators, "const it = (async function* () { $2 })();\nit.next().catch(() => {});\nit.return($1)"+shown),
		parts(0, "$1"), parts(0, "yield;", "try { yield; } finally { await 0; }", "yield* [2];", "yield* (async function* () { try { yield; } finally { console.log(#); } })();")),
	parts(p.AsyncGenerators, "const it = (async function* () { yield $1; })();\nit.next().catch(() => {});\nit.next();\nit.next()"+shown),
)

// plainOperations take no operand.
var plainOperations = slices.Concat(
	parts(p.Promises,
		"new Promise(() => { throw 1; })"+shown,
		"Promise.resolve(1).then(() => {})"+shown,
		"Promise.reject(1).catch(() => {})"+shown,
		"Promise.resolve(1).finally()"+shown,
		"Promise.resolve(1).finally(() => {})"+shown,
		"Promise.resolve(1).finally(() => { throw 2; })"+shown),
	parts(p.Promises|p.Strict, "Promise.resolve().then(function () { 'use strict'; return typeof this; })"+shown),
	parts(p.OddThenables, "const own = Promise.resolve().then(() => own);\nown"+shown),
	parts(p.Async, "(async () => console.log(#))();\nconsole.log(#);", "(async () => { throw 1; })()"+shown),
	cross(parts(p.Combinators, "Promise.$1([])"+shown), parts(0, "all", "allSettled", "any")),
	cross(parts(p.Combinators|p.Generators, "Promise.$1((function* () { yield 1; $2 })())"+shown), parts(0, "all", "race"), parts(0, "", "throw 2;")),
	cross([]part{piece(p.Subclasses, "$1"+shown, subclass)}, slices.Concat(
		parts(0, "Sub.resolve(1).then(v => v)", "Sub.reject(1).catch(e => e)", "Sub.resolve(1).finally(() => {})"),
		parts(p.Combinators, "Sub.all([Promise.resolve(1)])", "Sub.allSettled([Promise.resolve(1)])", "Sub.any([Promise.resolve(1)])", "Sub.race([1])"))),
	cross(parts(p.OddThenables, "Object.assign(Promise.resolve(1), { constructor: undefined }).$1(() => {})"+shown), parts(0, "then", "finally")),
	cross(patches, slices.Concat(parts(0, "Promise.resolve(1).catch(() => {});", "Promise.resolve(1).finally(() => {});", "new Promise(resolve => resolve(Promise.resolve(1)));"),
		parts(p.Async, "(async () => await 1)();"), parts(p.Combinators, "Promise.all([1]);", "Promise.race([1]);"))),
	iterations(), brokenIterations(),
)

var patches = parts(p.Patches,
	"const then = Promise.prototype.then;\nPromise.prototype.then = function (a, b) { console.log(#); return then.call(this, a, b); };\n$1",
	"const cast = Promise.resolve;\nPromise.resolve = function (v) { console.log(#); return cast.call(this, v); };\n$1")

// iterations leaves each kind of iterable in each way.
func iterations() []part {
	const closing = "return() { console.log(#); return { done: true }; }"
	syncs := slices.Concat(
		parts(0, "[1]", "{ [Symbol.iterator]: () => ({ left: 1, next() { return { value: 1, done: !this.left-- }; }, "+closing+" }) }"),
		parts(p.Generators, "(function* () { try { yield 1; } finally { console.log(#); } })()"))
	iterables := slices.Concat(syncs,
		parts(0, "{ [Symbol.asyncIterator]: () => ({ left: 1, next() { return { value: 1, done: !this.left-- }; }, "+closing+" }) }"),
		parts(p.AsyncGenerators, "(async function* () { try { yield 1; } finally { console.log(#); } })()"))
	requests := parts(0, "next", "return", "throw")
	return slices.Concat(
		cross(parts(p.ForAwait, "(async () => { for await (const v of $1) $2 })()"+shown), iterables, parts(0, "console.log(#, v);", "break;", "continue;", "return 2;", "throw 2;")),
		cross(parts(p.FromAsync, "Array.fromAsync($1, $2)"+shown), iterables, parts(0, "v => v", "() => { throw 2; }")),
		cross(parts(p.AsyncGenerators, "const it = (async function* () { return yield* $1; })();\nit.next();\nit.$2(2)"+shown), iterables, requests),
		cross(parts(p.AsyncGenerators, "const it = (async function* () { $1 })();\nit.$2(1)"+shown+"\nit.$3(2)"+shown),
			parts(0, "", "yield 3; yield 4;"), requests, requests),
		cross(parts(p.AsyncGenerators, "const it = (async function* () { yield 1; yield 2; })();\nit.next();\nit.next()"+shown+"\nit.$1(3)"+shown), requests),
		cross(parts(p.AsyncGenerators, "(async function* () { $1 })().next()"+shown), parts(0, "return;", "return undefined;", "throw 1;", "await 1;")),
		cross(parts(p.Generators, "const it = (function* () { try { $1; } finally { console.log(#); } })();\nit.next();\ntry { console.log(#, it.$2(2)); } catch (e) { console.log(#, e); }"),
			slices.Concat(parts(0, "yield 1"), cross(parts(0, "yield* $1"), syncs)), requests),
	)
}

// brokenIterations has each method of an iterator fail, for each thing that iterates.
func brokenIterations() []part {
	iterables := cross(parts(0, "{ [Symbol.$1]: () => ({ left: 1, next() { $2 }, return() { console.log(#); $3 } }) }"),
		parts(0, "iterator", "asyncIterator"),
		slices.Concat(parts(0, "throw 1;"), cross(parts(0, "return { value: $1, done: !this.left-- };"), plainOperands[2:3])),
		parts(0, "return {};", "throw 2;"))
	return cross(slices.Concat(
		parts(p.ForAwait, "(async () => { for await (const v of $1) break; })()"+shown),
		parts(p.AsyncGenerators, "(async function* () { yield* $1; })().next()"+shown)), iterables)
}

// bareOperations have no rival, so a fault in the order of all jobs does not hide what is wrong with them.
func bareOperations() []part {
	strictScript := []part{piece(p.Strict, "$1", "'use strict';")}
	return slices.Concat(cross(slices.Concat(mainOperations, otherOperations), plainOperands), plainOperations,
		cross(strictScript, cross(mainOperations, plainOperands)))
}

func ruledOperations() []part {
	return ruled(slices.Concat(cross(slices.Concat(mainOperations, otherOperations), operands), plainOperations,
		cross(mainOperations, oddOperands), strict(cross(mainOperations, plainOperands))))
}

func strict(wholes []part) []part {
	return cross(parts(p.Strict, "(function () {\n'use strict';\n$1\n})();"), wholes)
}

// controlFlow leaves each kind of block in each way, with a callback that holds on to the loop's variable.
func controlFlow() []part {
	const keep = "Promise.resolve().then(() => console.log(#, i));"
	exits := parts(0, "", "break;", "continue;", "return;", "throw 1;")
	loops := cross(parts(p.Promises, "for ($1 i = 0; i < 2; i++) { $2 }"), parts(0, "let", "var"),
		cross(parts(0, keep+" $1", "try { "+keep+" $1 } finally { console.log(#); }"), exits))
	return cross(slices.Concat(
		parts(0, "try { (() => { $1 })(); } catch (e) { console.log(#, e); }"),
		parts(p.Async, "(async () => { await 0; $1 })()"+shown)), loops)
}
