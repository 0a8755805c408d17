// A stand-in for the web platform tests' harness, in the subset that the oracle runs.
// It prints "test N NAME" for each subtest, and later "pass N" or "fail N WHY".

/**
 * @typedef {(...args: any[]) => any} Callback
 * @param {any} global
 * @param {number | null} only the one subtest to run, or null for all
 * @param {string} names what the real harness offers, of which the rest is refused here
 */
globalThis.installTestHarness = (global, only, names) => {
  let count = 0;
  let queue = Promise.resolve();

  class Test {
    /** @param {unknown} name */
    constructor(name) {
      this.index = count++;
      this.name = name;
      this.over = only !== null && only !== this.index;
      /** @type {Callback[]} */
      this.cleanups = [];
      console.log(`test ${this.index} ${name}`);
    }

    /** @param {string} result */
    finish(result) {
      if (this.over) return;
      this.over = true;
      console.log(result);
      for (const cleanup of this.cleanups) cleanup();
    }

    done() {
      this.finish(`pass ${this.index}`);
    }

    /** @param {any} error */
    fail(error) {
      this.finish(`fail ${this.index} ${error?.assertion ?? error?.name}`);
    }

    /** @type {(f: Callback, self?: unknown, ...args: unknown[]) => unknown} */
    step(f, self = this, ...args) {
      try {
        return this.over ? undefined : f.apply(self, args);
      } catch (error) {
        return this.fail(error);
      }
    }

    /** @type {(f: Callback, self?: unknown) => Callback} */
    step_func(f, self) {
      return (...args) => this.step(f, self, ...args);
    }

    /** @type {(f?: Callback, self?: unknown) => Callback} */
    step_func_done(f, self) {
      return (...args) => {
        if (f) this.step(f, self, ...args);
        this.done();
      };
    }

    /** @type {(why: string) => Callback} */
    unreached_func(why) {
      return () => this.fail({ assertion: `reached: ${why}` });
    }

    /** @type {(f: Callback, delay: number, ...args: unknown[]) => unknown} */
    step_timeout(f, delay, ...args) {
      return setTimeout(this.step_func(f), delay, ...args);
    }

    /** @param {Callback} cleanup */
    add_cleanup(cleanup) {
      this.cleanups.push(cleanup);
    }
  }

  /** @type {Test | undefined} */
  let wholeFile;

  /** @type {(holds: boolean, assertion: string) => void} */
  function check(holds, assertion) {
    if (holds) return;
    wholeFile?.fail({ assertion });
    throw { assertion };
  }

  /** @param {unknown} value */
  const show = (value) => (Object(value) === value ? typeof value : String(value));

  /** @type {(got: unknown, want: unknown, why?: string) => void} */
  function equals(got, want, why = '') {
    check(Object.is(got, want), `${why}: got ${show(got)}, want ${show(want)}`);
  }

  /** @type {Record<string, (want: any, error: any) => void>} */
  const errorChecks = {
    js: (want, error) => check(error instanceof want && error.name === want.name, `threw no ${want.name}`),
    dom: (want, error) => check(error instanceof DOMException && error.name === want, `threw no ${want}`),
    exactly: (want, error) => equals(error, want),
  };
  for (const [kind, checkError] of Object.entries(errorChecks)) {
    /** @type {(want: unknown, f: Callback) => void} */
    global[`assert_throws_${kind}`] = (want, f) => {
      try {
        f();
      } catch (error) {
        return checkError(want, error);
      }
      check(false, 'did not throw');
    };
    /** @type {(test: Test, want: unknown, promise: Promise<unknown>) => Promise<void>} */
    global[`promise_rejects_${kind}`] = (_test, want, promise) =>
      promise.then(() => check(false, 'did not reject'), (error) => checkError(want, error));
  }

  /** @type {Record<string, Callback>} */
  const api = {
    test(f, name) {
      const test = api.async_test(f, name);
      test.done();
    },
    async_test(f, name) {
      if (typeof f !== 'function') return new Test(f);
      const test = new Test(name);
      test.step(f, test, test);
      return test;
    },
    promise_test(f, name) {
      const test = new Test(name);
      queue = queue.then(() => test.step(f, test, test)).then(() => test.done(), (error) => test.fail(error));
    },
    setup(options) {
      if (typeof options === 'function') options();
      else if (options.single_test) wholeFile = new Test('the whole file');
    },
    done: () => wholeFile?.done(),
    add_completion_callback() {},
    step_timeout: (f, delay, ...args) => setTimeout(f, delay, ...args),
    format_value: show,
    get_host_info: () => ({}),
    assert_equals: equals,
    assert_true: (got, why) => equals(got, true, why),
    assert_false: (got, why) => equals(got, false, why),
    assert_not_equals: (got, other, why) => check(!Object.is(got, other), `${why}: the same`),
    assert_less_than: (got, bound, why) => check(got < bound, `${why}: too much`),
    assert_less_than_equal: (got, most, why) => check(got <= most, `${why}: too much`),
    assert_greater_than_equal: (got, least, why) => check(got >= least, `${why}: too little`),
    assert_own_property: (object, key) => check(Object.hasOwn(object, key), `no own ${key}`),
    assert_unreached: (why) => check(false, `reached: ${why}`),
    assert_array_equals(got, want, why) {
      equals(got.length, want.length, `${why}, length`);
      for (let i = 0; i < want.length; i++) equals(got[i], want[i], `${why}, item ${i}`);
    },
  };
  for (const name of names.split(' ')) {
    global[name] ??= function () {
      return Reflect; // which the oracle refuses
    };
  }
  for (const [name, f] of Object.entries(api)) global[name] = f;
};
