// Promises, after https://tc39.es/ecma262/#sec-promise-objects.
const STATE = Symbol('state');
const isPromise = (value) => isObject(value) && value[STATE] !== undefined;

function settle(promise, ok, value) {
  const state = promise[STATE], { reactions } = state;
  if (!reactions) return;
  state.reactions = null;
  state.ok = ok;
  state.value = value;
  if (!ok && !state.handled) host.track(promise, false);
  if (has(ok ? 'reactions-reversed' : 'reject-reactions-reversed')) reactions.reverse();
  if (has('fifth-reaction-first') && reactions.length > 4) reactions.unshift(...reactions.splice(4, 1));
  if (reactions.length > 2 && has('third-reaction-first')) reactions.unshift(...reactions.splice(2, 1));
  for (const react of reactions) {
    if (has('resolve-runs-handlers') && !draining) react();
    else if (!ok && has('reject-later')) twoTicksOn(() => enqueue(react));
    else lateIf(ok ? '' : 'reject-late', () => enqueue(react, !ok && has('rejections-queue-apart')));
  }
}

function resolvers(promise, ofThenable) {
  let done = false;
  return {
    resolve(value) {
      if (done && !has('second-resolve-wins') && !(ofThenable && has('thenable-resolves-twice'))) return;
      done = true;
      resolvePromise(promise, value, ofThenable);
    },
    reject(reason) {
      if (done && !has('reject-beats-adoption')) return;
      done = true;
      if (has('reject-unwraps') && isPromise(reason)) resolvePromise(promise, reason);
      else settle(promise, false, reason);
    },
  };
}

function resolvePromise(promise, value, ofThenable) {
  if (value === promise && !has('self-resolution-waits')) return settle(promise, false, new TypeError('a cycle'));
  if (!isObject(value) || (isFunction(value) && has('function-is-no-thenable'))) return settle(promise, true, value);
  if (ofThenable && has('thenable-value-not-unwrapped')) return settle(promise, true, value);
  let then;
  try {
    then = value.then;
  } catch (error) {
    return settle(promise, has('then-getter-throw-fulfils'), error);
  }
  if (!isFunction(then)) return lateIf('plain-object-late', () => settle(promise, true, value));
  const native = isPromise(value);
  if (native && value[STATE].reactions && promise[STATE].reactions?.length > 0 && has('handlers-move-to-adopted')) {
    const moved = promise[STATE].reactions.splice(0), settling = (ok) => (outcome) => settle(promise, ok, outcome);
    subscribe(value, settling(true), settling(false));
    return void value[STATE].reactions.push(...moved);
  }
  const adopt = () => {
    const { resolve, reject } = resolvers(promise, !native);
    try {
      if (native && has('adoption-ignores-then')) subscribe(value, resolve, reject);
      else apply(has('then-read-twice') ? value.then : then, has('thenable-loses-this') && !native ? {} : value, [resolve, reject]);
    } catch (error) {
      if (has('thenable-throw-wins')) settle(promise, false, error);
      else reject(error);
    }
  };
  if (native && has('adopt-settled-at-once') && !value[STATE].reactions) adopt();
  else if (native && has('adopt-pending-at-once') && value[STATE].reactions) adopt();
  else if (!native && (has('thenable-at-once') || (ofThenable && has('nested-thenable-at-once')))) adopt();
  else enqueue(adopt, has('adoption-queue-apart'));
}

// subscribe is PerformPromiseThen, for handlers that do not throw.
function subscribe(promise, fulfilled, rejected) {
  const state = promise[STATE], react = () => (state.ok ? fulfilled : rejected)(state.value);
  if (!state.reactions && !state.ok && !state.handled) host.track(promise, true);
  state.handled = true;
  if (state.reactions) state.reactions.push(react);
  else if (has('settled-then-at-once') && draining) react();
  else if (has('reactions-batched')) joinBatch(state, react);
  else lateIf(state.ok ? '' : 'catch-on-rejected-late', () => enqueue(react));
}

function joinBatch(state, react) {
  if (state.batch) return state.batch.push(react);
  state.batch = [react];
  enqueue(() => {
    for (const each of state.batch) each();
    state.batch = null;
  });
}

function capability(Class) {
  const made = {};
  made.promise = new Class((resolve, reject) => { made.resolve = resolve; made.reject = reject; });
  return made;
}

function species(promise) {
  const Class = has('species-ignored') ? Promise : promise.constructor;
  return (Class !== undefined && Class[Symbol.species]) || Promise;
}

// cast is PromiseResolve.
function cast(Class, value) {
  if (isPromise(value) && (has('cast-ignores-constructor') || value.constructor === Class)) return value;
  const { promise, resolve } = capability(Class);
  resolve(value);
  return promise;
}

class Promise {
  constructor(executor) {
    this[STATE] = { reactions: [], handled: false };
    const { resolve, reject } = resolvers(this);
    try {
      const result = executor(resolve, reject);
      if (result !== undefined && has('executor-result-resolves')) resolve(result);
    } catch (error) {
      if (has('executor-throw-wins')) settle(this, false, error);
      else lateIf('executor-throw-late', () => reject(error));
    }
  }

  then(fulfilled, rejected) {
    const { promise, resolve, reject } = capability(species(this));
    const handling = (handler, pass) => (value) => {
      if (!isFunction(handler)) return lateIf(pass === reject ? 'pass-rejection-late' : 'pass-value-late', () => pass(value));
      let result;
      try {
        result = has('handler-gets-this') ? apply(handler, this, [value]) : handler(value);
      } catch (error) {
        if (has('second-handler-catches') && handler === fulfilled) return handling(rejected, reject)(error);
        if (has('handler-throw-fulfils')) return resolve(error);
        return lateIf('handler-throw-late', () => reject(error));
      }
      if (result === undefined && (has('undefined-keeps-outcome') || (pass === resolve && has('undefined-keeps-value')))) return pass(value);
      if (pass === reject && !isObject(result) && has('catch-result-rejects')) return reject(result);
      if (has('returned-promise-early') && isPromise(result)) subscribe(result, resolve, reject);
      else resolve(result);
    };
    if (has('empty-link-skipped') && !isFunction(fulfilled) && !isFunction(rejected)) return this;
    subscribe(this, handling(fulfilled, resolve), handling(rejected, reject));
    return promise;
  }

  catch(rejected) {
    return has('catch-ignores-then') ? apply(plainThen, this, [undefined, rejected]) : this.then(undefined, rejected);
  }

  finally(callback) {
    const Class = species(this);
    if (!isFunction(callback)) return this.then(callback, callback);
    if (has('finally-throw-ignored')) {
      const given = callback;
      callback = (...args) => {
        try {
          return given(...args);
        } catch (ignored) {}
      };
    }
    const finishing = (restore) => (outcome) => {
      const result = has('finally-gets-value') ? callback(outcome) : callback();
      if (has('finally-early') && !isObject(result)) return restore(outcome);
      if (has('finally-does-not-wait')) return cast(Class, undefined).then(() => restore(outcome));
      return cast(Class, result).then((value) => restore(has('finally-replaces-value') && value !== undefined ? value : outcome));
    };
    if (has('finally-swallows-rejection')) return this.then(finishing((value) => value), finishing(() => {}));
    if (has('finally-late')) return this.then(finishing((value) => value), finishing((reason) => { throw reason; })).then();
    return this.then(finishing((value) => value), finishing((reason) => { throw reason; }));
  }

  static get [Symbol.species]() { return this; }

  static resolve(value) {
    return has('resolve-wraps') ? new this((resolve) => resolve(value)) : cast(this, value);
  }

  static reject(reason) {
    const { promise, reject } = capability(this);
    reject(reason);
    return promise;
  }

  static withResolvers() {
    const made = capability(this), { resolve } = made;
    made.resolve = (value) => lateIf('with-resolvers-late', () => resolve(value));
    return made;
  }

  static try(callback, ...args) {
    if (has('try-defers')) return this.resolve().then(() => callback(...args));
    let result;
    try {
      result = has('try-drops-arguments') ? callback() : callback(...args);
    } catch (error) {
      return this.reject(error);
    }
    return cast(this, result);
  }

  static all(items) {
    if (has('all-waits-after-rejection')) {
      const reasons = [];
      return combine(this, items, (item, keep) => item.then(keep, (reason) => keep(reasons.push(reason))),
        (values, { resolve, reject }) => (reasons.length > 0 ? reject(reasons[0]) : resolve(values)));
    }
    return combine(this, items, (item, keep, { reject }) => item.then(keep, (reason) => lateIf('all-rejects-late', () => reject(reason))),
      (values, { resolve }) => (values.length > 0 && has('all-later') ? twoTicksOn(() => resolve(values))
        : lateIf(values.length > 0 ? 'all-late' : 'empty-all-late', () => resolve(values))));
  }

  static allSettled(items) {
    const watch = (item, keep) => {
      const fulfilled = (value) => ({ status: 'fulfilled', value }), rejected = (reason) => ({ status: 'rejected', reason });
      if (has('all-settled-late')) item.then(fulfilled, rejected).then(keep);
      else item.then((value) => keep(fulfilled(value)), (reason) => keep(rejected(reason)));
    };
    return combine(this, items, watch, (values, { resolve }) => resolve(values));
  }

  static any(items) {
    if (has('empty-any-waits') && Array.isArray(items) && items.length === 0) return capability(this).promise;
    return combine(this, items, (item, keep, { resolve, reject }) => item.then(resolve, has('any-rejects-on-first') ? reject : keep),
      (errors, { reject }) => reject(errors.length > 0 && has('any-rejects-with-last') ? errors.pop()
        : new AggregateError(has('any-errors-last-only') ? errors.slice(-1) : has('any-errors-reversed') ? errors.reverse() : errors)));
  }

  static race(items) {
    if (has('race-of-one-is-item') && Array.isArray(items) && items.length === 1) return cast(this, items[0]);
    const watch = (item, keep, { resolve, reject }) => item.then(resolve, has('race-ignores-rejection') ? () => {} : reject);
    return combine(this, has('race-last-wins') ? [...items].reverse() : items, watch, () => {});
  }
}
const plainThen = Promise.prototype.then;
globalThis.Promise = Promise;

// combine calls watch for each item, and finish once each has kept a result.
function combine(Class, items, watch, finish) {
  const made = capability(Class), results = [];
  let count = 0, waiting = 1;
  const countDown = () => { if (--waiting === 0) finish(results, made); };
  try {
    const resolve = has('combinators-ignore-resolve') ? (item) => cast(Class, item) : Class.resolve;
    for (const item of has('combinators-skip-repeats') ? new Set(items) : items) {
      const index = count++;
      let kept = false;
      const keep = (result) => {
        if (kept) return;
        kept = true;
        results[index >= 8 && has('results-wrap-at-8') ? index % 8 : has('results-in-settling-order') ? results.length : has('results-wrap-at-32') ? index % 32 : index] = result;
        countDown();
      };
      waiting++;
      const plain = has('combinators-take-values-at-once') && !isObject(item);
      watch(plain ? { then: (fulfilled) => fulfilled(item) } : apply(resolve, Class, [item]), keep, made);
    }
    countDown();
  } catch (error) {
    made.reject(error);
  }
  return made.promise;
}
