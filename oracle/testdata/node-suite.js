/* exported standIns */
// Stand-ins for the modules that Node's own tests load. They use only what the oracle models.
// A check that fails prints a line that begins with FAIL.

/**
 * @param {(name: string) => unknown} load the real require
 * @returns {(name: string) => unknown}
 */
function standIns(load) {
  /** @type {((status: number) => void)[]} */
  const atExit = [];

  /** @param {string} why */
  function fail(why) {
    console.log('FAIL', why);
    throw new Error(why);
  }

  /** @type {(holds: unknown, why: string) => void} */
  const check = (holds, why) => { if (!holds) fail(why); };

  /** @type {(a: any, b: any) => boolean} */
  function alike(a, b) {
    if (Object.is(a, b)) return true;
    if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => alike(a[key], b[key]));
  }

  /** @type {(error: any, expected: any) => void} */
  function checkError(error, expected) {
    if (typeof expected !== 'function') {
      Object.keys(expected || {}).forEach((key) => check(alike(error[key], expected[key]), 'wrong ' + key));
    } else if (expected === Error || expected.prototype instanceof Error) {
      check(error instanceof expected, 'wrong class');
    } else {
      check(expected(error), 'wrong error');
    }
  }

  /** @type {(enough: (calls: number) => boolean, callback?: unknown) => Function} */
  function counted(enough, callback) {
    let calls = 0;
    atExit.push(() => check(enough(calls), 'called ' + calls + ' times'));
    return /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
      calls++;
      return typeof callback === 'function' ? callback.apply(this, args) : undefined;
    };
  }

  /** @type {(callback?: unknown, times?: number) => Function} */
  const mustCall = (callback, times = 1) => counted((calls) => calls === (typeof callback === 'number' ? callback : times), callback);

  /** @type {(value: unknown) => void} */
  const ok = (value) => check(value, 'not ok');

  /** @type {Record<string, unknown>} */
  const modules = {
    assert: Object.assign(ok, {
      ok,
      fail: () => fail('assert.fail'),
      /** @type {(a: unknown, b: unknown) => void} */
      strictEqual: (a, b) => check(Object.is(a, b), 'not equal'),
      /** @type {(a: unknown, b: unknown) => void} */
      deepStrictEqual: (a, b) => check(alike(a, b), 'not alike'),
      /** @type {(action: () => void, expected: unknown) => void} */
      throws(action, expected) {
        try {
          action();
        } catch (error) {
          return checkError(error, expected);
        }
        fail('nothing was thrown');
      },
      /** @type {(action: Promise<unknown> | (() => Promise<unknown>), expected: unknown) => Promise<void>} */
      rejects: (action, expected) => (typeof action === 'function' ? action() : action)
        .then(() => fail('not rejected'), (error) => checkError(error, expected)),
    }),
    '../common': {
      mustCall,
      /** @type {(callback: unknown, times?: number) => Function} */
      mustCallAtLeast: (callback, times = 1) => counted((calls) => calls >= times, callback),
      mustNotCall: () => () => fail('called'),
      /** @type {(expected: unknown, times?: number) => Function} */
      expectsError: (expected, times) => mustCall((/** @type {unknown} */ error) => { checkError(error, expected); return true; }, times),
      expectWarning: () => process.on('warning', () => {}),
      platformTimeout: (/** @type {number} */ delay) => delay,
      allowGlobals() {},
    },
    '../common/countdown': class {
      /**
       * @param {number} remaining
       * @param {() => void} done
       */
      constructor(remaining, done) {
        this.remaining = remaining;
        this.done = mustCall(done);
      }

      dec() {
        check(this.remaining > 0, 'counted past zero');
        if (--this.remaining === 0) this.done();
        return this.remaining;
      }
    },
  };

  // The oracle has no exit event. In the idealised run, a timer of a day comes when all else is over.
  const on = process.on.bind(process);
  Object.assign(process, {
    on(/** @type {string} */ event, /** @type {(status: number) => void} */ listener) {
      if (event !== 'exit') return on(event, listener);
      atExit.push(listener);
      return process;
    },
  });
  setTimeout(() => {
    atExit.forEach((listener) => listener(0));
    console.log('END');
  }, 24 * 3600 * 1000);

  return (name) => modules[name.replace('node:', '')] || load(name);
}
