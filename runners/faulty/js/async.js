// Async functions and iteration. lower.go turns each async body into a generator that
// yields what it awaits.

function awaitValue(value, fulfilled, rejected) {
  if (has('await-value-at-once') && !isObject(value)) return fulfilled(value);
  if (has('await-fulfilled-at-once') && (!isObject(value) || value[STATE]?.ok)) return fulfilled(isObject(value) ? value[STATE].value : value);
  if (has('await-calls-then') && isPromise(value)) return value.then(fulfilled, rejected);
  if (has('await-thenable-at-once') && isObject(value) && !isPromise(value) && isFunction(value.then)) {
    return subscribe(new Promise((resolve, reject) => value.then(resolve, reject)), fulfilled, rejected);
  }
  let promise;
  try {
    promise = has('await-three-ticks') ? new Promise((resolve) => resolve(value)) : cast(Promise, value);
  } catch (error) {
    return rejected(error);
  }
  if (has('await-queue-apart') && promise[STATE].ok) return enqueue(() => fulfilled(promise[STATE].value), true);
  if (has('await-two-ticks') && isPromise(value)) promise = apply(plainThen, promise, []);
  subscribe(promise, fulfilled, (reason) => (has('await-rejection-later') ? twoTicksOn(() => rejected(reason))
    : lateIf('await-rejection-late', () => rejected(reason))));
  const { reactions } = promise[STATE];
  if (reactions?.length > 1 && has('await-ahead-of-handlers')) reactions.unshift(reactions.pop());
}

// A Suspend is yielded in place of something to await. It is given the way to go on.
class Suspend {
  constructor(take) { this.take = take; }
}

// drive runs a body to its end.
function drive(body, returned, threw) {
  let awaits = 0;
  const go = (method, value) => {
    let step;
    try {
      step = body[method](value);
    } catch (error) {
      return threw(error);
    }
    if (step.done) return returned(step.value);
    if (step.value instanceof Suspend) return step.value.take(next);
    if (method === 'throw' && has('await-after-catch-late')) return enqueue(() => awaitValue(step.value, next, (reason) => go('throw', reason)));
    lateIf(++awaits === 8 ? 'eighth-await-late' : awaits === 4 ? 'fourth-await-late' : '', () => awaitValue(step.value, next, (reason) => go('throw', reason)));
  };
  const next = (value) => go('next', value);
  next();
}

function runAsync(body) {
  const { promise, resolve, reject } = capability(Promise);
  let starting = true, early;
  const returned = (value) => {
    if (starting && isPromise(value) && has('async-hands-back-promise')) early = value;
    else if (has('async-return-awaits') && isPromise(value)) subscribe(value, resolve, reject);
    else lateIf('async-return-late', () => resolve(value));
  };
  lateIf('async-starts-late', () => drive(body, returned, (error) => {
    if (starting && has('early-throw-escapes')) throw error;
    lateIf('async-throw-late', () => (has('async-throw-fulfils') ? resolve : reject)(error));
  }));
  starting = false;
  return early || promise;
}

function checked(result) {
  if (!isObject(result)) throw new TypeError('an iterator result must be an object');
  return result;
}

// open is GetIterator for async iteration.
function open(iterable) {
  if (iterable[Symbol.asyncIterator]) return iterable[Symbol.asyncIterator]();
  const sync = iterable[Symbol.iterator]();
  const request = (method) => (...args) => new Promise((resolve, reject) => {
    if (method === 'return' && !sync.return) return resolve({ value: args[0], done: true });
    if (method === 'throw' && !sync.throw) {
      if (sync.return) checked(sync.return());
      throw new TypeError('the iterator has no throw');
    }
    const { done, value } = checked(sync[method](...args));
    if (has('sync-items-not-awaited') && !isObject(value)) return resolve({ value, done });
    if (method === 'next' && done && has('sync-end-not-awaited')) return resolve({ value, done });
    const fail = (reason) => {
      try {
        if (!done && method !== 'return' && sync.return) sync.return();
      } catch (ignored) {}
      if (!has('rejected-item-hangs')) reject(reason);
    };
    try {
      subscribe(cast(Promise, value), (item) => resolve({ value: item, done }), fail);
    } catch (error) {
      fail(error);
    }
  });
  return { next: request('next'), return: request('return'), throw: request('throw') };
}

// A Loop is the state of one for await.
class Loop {
  constructor(iterable) { this.iterator = open(iterable); }

  * step() {
    this.open = false;
    const result = checked(yield this.ahead || this.iterator.next());
    if (result.done) {
      if (has('for-await-closes-at-end') && this.iterator.return) this.iterator.return();
      return false;
    }
    this.value = has('for-await-awaits-items') ? yield result.value : result.value;
    if (has('for-await-reads-ahead')) this.ahead = this.iterator.next();
    return (this.open = true);
  }

  * close() {
    if (!this.open || !this.iterator.return || has('any-exit-leaves-iterator-open')) return;
    this.open = false;
    const answer = this.iterator.return();
    if (!has('break-does-not-wait')) checked(yield answer);
  }

  // abort closes the iterator because of an exception, which wins over any other.
  * abort() {
    try {
      if (has('throw-leaves-iterator-open')) this.open = false;
      yield* this.close();
    } catch (ignored) {}
  }
}

// A Yield is what an async generator's body yields for its own yield and yield*.
class Yield {
  constructor(value, delegates) { this.value = value; this.delegates = delegates; }
}

class AsyncGenerator {
  #requests = [];
  #body;
  #state = 'new';
  #resume;

  constructor(body) { this.#body = body; }
  [Symbol.asyncIterator]() { return this; }
  next(value) { return this.#request('next', value); }
  return(value) { return this.#request('return', value); }
  throw(value) { return this.#request('throw', value); }

  #request(method, value) {
    const request = Object.assign(capability(Promise), { method, value });
    if (method === 'next' && this.#requests.length > 0 && has('queued-next-loses-value')) request.value = undefined;
    if (has('return-jumps-queue') && method === 'return' && this.#requests.length > 1) this.#requests.splice(1, 0, request);
    else this.#requests.push(request);
    if (this.#state === 'new' && method !== 'next') this.#state = 'done';
    if (this.#state === 'done') this.#answerRest();
    else if (this.#state === 'new') this.#start();
    else if (this.#state === 'suspended') this.#proceed();
    return request.promise;
  }

  #answer(ok, value, done) {
    const { resolve, reject } = this.#requests.shift();
    if (ok) resolve({ value, done });
    else reject(value);
  }

  #proceed() {
    this.#state = 'running';
    this.#resume(this.#requests[0]);
  }

  #ending(ok) {
    return (value) => {
      this.#answer(ok, value, true);
      this.#state = 'done';
      if (!has('requests-lost-at-end')) this.#answerRest();
    };
  }

  #start() {
    this.#state = 'running';
    lateIf('async-generator-starts-late', () => drive(this.#run(), this.#ending(true), this.#ending(false)));
  }

  #answerRest() {
    while (this.#state === 'done' && this.#requests.length > 0) {
      const { method, value } = this.#requests[0];
      if (method === 'return' && !has('idle-return-not-awaited')) {
        this.#state = 'running';
        awaitValue(value, this.#ending(true), this.#ending(false));
      } else if (method === 'next' && has('finished-next-late')) {
        this.#state = 'running';
        awaitValue(undefined, this.#ending(true), this.#ending(false));
      } else {
        this.#answer(method !== 'throw', method === 'next' ? undefined : value, true);
      }
    }
  }

  * #run() {
    for (let request = { method: 'next' }; ;) {
      const { done, value } = this.#body[request.method](request.value);
      if (done) return value;
      try {
        if (!(value instanceof Yield)) request = { method: 'next', value: yield value };
        else if (value.delegates) request = yield* this.#delegate(value.value);
        else request = yield* this.#yield(has('yield-not-awaited') && !isObject(value.value) ? value.value : yield value.value);
      } catch (error) {
        request = { method: 'throw', value: error };
      }
    }
  }

  // #yield answers the oldest request, and returns the next.
  * #yield(item) {
    this.#answer(true, item, false);
    const { method, value } = yield new Suspend((resume) => {
      this.#resume = resume;
      if (this.#requests.length > 0 && has('queued-request-later')) twoTicksOn(() => this.#proceed());
      else if (this.#requests.length > 0) lateIf('queued-request-late', () => this.#proceed());
      else this.#state = 'suspended';
    });
    if (method !== 'return' || has('return-request-not-awaited')) return { method, value };
    try {
      return { method, value: yield value };
    } catch (error) {
      return { method: 'throw', value: error };
    }
  }

  * #delegate(iterable) {
    const inner = open(iterable);
    for (let method = 'next', value; ;) {
      if (method === 'return' && (!inner.return || has('delegate-keeps-return'))) return { method, value: yield value };
      if (method === 'throw' && !inner.throw) {
        if (inner.return) checked(yield inner.return());
        throw new TypeError('the iterator has no throw');
      }
      const result = checked(yield inner[method](value));
      if (result.done && method !== 'return' && has('delegate-result-lost')) return { method: 'next' };
      if (result.done) return { method: method === 'return' ? method : 'next', value: result.value };
      ({ method, value } = yield* this.#yield(has('delegate-awaits-items') ? yield result.value : result.value));
    }
  }
}

function* fromAsync(items, map) {
  const results = [];
  const mapping = function* (item) {
    if (!map) return item;
    const mapped = map(item, results.length);
    return has('from-async-mapper-not-awaited') && !isObject(mapped) ? mapped : yield mapped;
  };
  if (!items[Symbol.asyncIterator] && !items[Symbol.iterator]) {
    for (let i = 0; i < items.length; i++) results.push(yield* mapping(yield items[i]));
    return results;
  }
  const loop = new Loop(items);
  try {
    while (yield* loop.step()) results.push(yield* mapping(loop.value));
  } catch (error) {
    yield* loop.abort();
    throw error;
  }
  return results;
}
Array.fromAsync = (items, map) => runAsync(fromAsync(items, map));

// A generator's own faults are in the methods that drive it. Lowered bodies keep the real ones.
const generators = Object.getPrototypeOf(function* () {}).prototype;
const real = { next: generators.next, return: generators.return, throw: generators.throw };
const lowered = (body, self) => Object.assign(apply(body, self, []), real);
if (has('generator-return-skips-finally')) generators.return = (value) => ({ value, done: true });

globalThis.$engine = {
  async: (self, body) => runAsync(lowered(body, self)),
  asyncGenerator: (self, body) => new AsyncGenerator(lowered(body, self)),
  yield: (value) => new Yield(value, false),
  delegate: (value) => new Yield(value, true),
  * result(value) { return has('generator-result-not-awaited') && !isObject(value) ? value : yield value; },
  loop: (iterable) => new Loop(iterable),
  run: (setup, main) => host.run(setup, main),
};
