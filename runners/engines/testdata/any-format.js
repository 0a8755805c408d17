console.log('a', 1, -0, null, undefined, true, Symbol('d'), () => {}, Promise.resolve());
console.info(new TypeError('any words'), new Error('boom'), new Error(''));
console.warn([1, 'a', [], {}], [, 1], new Map([['a', 1]]), new Map(), new Set([1]));
console.error({ a: 1, get b() { return 2; } }, [[[[[1]]]]], { a: { b: { c: { d: { e: 1 } } } } });
console.debug('%s 100%', 'x');
console.log('two\nlines é "\\');
console.log();
