const then = Promise.prototype.then;
let calls = 0;
console.log(typeof Promise.extra);
Promise.extra = 1;
Promise.prototype.then = function (a, b) { calls++; return then.call(this, a, b); };
Promise.resolve().then(() => setTimeout(() => console.log('calls', calls), 2));
