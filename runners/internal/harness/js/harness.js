// createHarness runs programs on a host, and writes what they print as records,
// which stream.go reads. It uses no promise, and nothing that it looks up after the
// prelude has run. A host has:
//   write(record)            sends one line out
//   task(fn)                 calls fn from a fresh task, in order of request
//   whenIdle(job, fn)        calls fn from a fresh task once nothing is left to run
// and may have:
//   done()                   says that the host's user waits for the end of the records
//   enter(job, silence)      says which program has the realm to itself, if any
//   main(program)            calls a program as the engine would call its entry
//   checkpoint()             returns a function that undoes what programs left behind
//   evaluate(text, harness)  runs a command, with the harness in scope
//   relay(log)               returns what programs get in place of log
function createHarness(global, host, config) {
  const { apply, ownKeys, getOwnPropertyDescriptor, defineProperty, deleteProperty } = Reflect;
  const { stringify } = JSON;
  const { round } = Math;
  const { keys } = Object;
  const format = formatter(global);
  const record = (text) => host.write(config.mark + text);
  const enter = host.enter || (() => {});
  const main = host.main || ((program) => apply(program, global, []));
  const patchable = [Object, Array, Function, Promise];

  supplyPerformance(global);
  if (global.fetch && !global.document) {
    const { fetch } = global;
    global.fetch = (url, init) => fetch('data:application/json,' + config.response, init);
  }
  try {
    if (config.prelude) (0, eval)(config.prelude);
  } catch (error) {
    record('prelude ' + stringify(String(error)));
  }
  const clock = clockOf(global);
  const drain = global[config.drain];
  let chunks = 0;

  // begin starts a trace. It returns the console that prints to it, until the chunk
  // is over or silence is called.
  function begin(index) {
    record('begin ' + index);
    const head = 'line ' + index + ' ', start = clock();
    let lines = 0, chunk = chunks;
    const print = function () {
      if (chunk !== chunks) return;
      // A program that never yields must still stop, for its flood to be seen.
      if (lines++ > config.maxLines) throw new RangeError('too many lines');
      const text = stringify(apply(format, undefined, arguments));
      record(head + round((clock() - start) * 1000) + ' ' + text);
    };
    const log = host.relay ? host.relay(print) : print;
    return { console: { log, info: log, warn: log, error: log, debug: log }, silence() { chunk = -1; } };
  }

  function settle(job, then) {
    host.whenIdle(job, () => {
      if (!drain) return then();
      let again = true; // a timer that throws through the hook may leave others behind
      try {
        again = drain();
      } finally {
        if (again) settle(job, then);
        else host.task(then);
      }
    });
  }

  // snapshot returns a function that deletes the keys that list finds to be new, and
  // restores the named properties.
  function snapshot(object, list, names) {
    const known = new Set(list(object));
    const saved = names.map((name) => getOwnPropertyDescriptor(object, name));
    return () => {
      const now = list(object);
      for (let i = 0; i < now.length; i++) if (!known.has(now[i])) deleteProperty(object, now[i]);
      for (let i = 0; i < names.length; i++) if (saved[i]) defineProperty(object, names[i], saved[i]);
    };
  }

  function checkpoint() {
    const globals = ['Promise', 'queueMicrotask', 'setTimeout', 'setInterval', 'clearTimeout', 'clearInterval',
      'setImmediate', 'requestAnimationFrame', 'fetch'];
    const tidy = host.checkpoint();
    const classes = patchable.concat(global.Promise || []);
    const unpatch = classes.concat(classes.map((each) => each.prototype))
      .map((object) => snapshot(object, ownKeys, ownKeys(object)))
      .concat(snapshot(global, keys, globals));
    return (job) => {
      if (job.patches) for (let i = 0; i < unpatch.length; i++) unpatch[i]();
      if (job.untidy) tidy();
    };
  }

  function finish() {
    if (!host.done) return;
    record('done');
    chunks++;
    host.done();
  }

  let restore;
  const harness = {
    record,
    evaluate: (command) => host.evaluate(command, harness),

    // run runs the programs that a bundle defines.
    run(jobs, together, bundle) {
      const programs = [];
      bundle((id, enclose) => { programs[id] = enclose; });
      const start = (index, alone) => {
        const { console, silence } = begin(index);
        if (alone) enter(jobs[index], silence);
        main(programs[jobs[index].id](console, console.log));
      };
      restore = restore || (host.done ? checkpoint() : () => {});

      // Programs that shared a fake clock would drain each other's timers.
      if (!host.done || (together && !drain)) {
        const all = { untidy: true };
        enter(all, null);
        jobs.forEach((_, index) => host.task(() => start(index, false)));
        host.task(() => settle(all, () => { restore(all); finish(); }));
        return;
      }
      const step = (index) => {
        if (index === jobs.length) return finish();
        try {
          start(index, true);
        } finally {
          settle(jobs[index], () => { restore(jobs[index]); step(index + 1); });
        }
      };
      host.task(() => step(0));
    },

    // adopt makes the global console that of a plain script, which runs next. It
    // returns the function to call once that script has run or is about to.
    adopt(job) {
      announceWaits(global, (delay) => record('wait ' + delay));
      enter(job, null);
      const console = Object.create(global.console || null), printers = begin(0).console;
      keys(printers).forEach((name) => defineProperty(console, name, getOwnPropertyDescriptor(printers, name)));
      defineProperty(global, 'console', { value: console, writable: true, configurable: true });
      if (config.host === 'web') global.alert = console.log;
      return () => { if (host.done || drain) settle(job, finish); };
    },
  };
  return harness;
}
