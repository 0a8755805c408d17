// createHarness runs programs on a host, and writes what they print as records,
// which stream.go reads. It uses no promise, and nothing that it looks up after the
// prelude has run. A host has:
//   write(record)            sends one line out
//   task(fn)                 calls fn from a fresh task, in order of request
//   whenIdle(job, fn)        calls fn from a fresh task once nothing is left to run
// and may have:
//   done()                   says that the host's user waits for the end of the records
//   enter(job, silence)      says which program has the realm to itself, if any
//   builtin(name)            returns one of Node's modules, if there is such a one
//   relay(log)               returns what programs get in place of log
function createHarness(global, host, config) {
  const { apply, getOwnPropertyDescriptor, defineProperty } = Reflect;
  const { stringify } = JSON;
  const { round } = Math;
  const { keys } = Object;
  const { format, notePolyfill } = formatter(global);
  Object.setPrototypeOf(host, null); // what it lacks must not come from a patch
  const record = (text) => host.write(config.mark + text);
  const enter = host.enter || (() => {});

  supplyPerformance(global);
  if (global.fetch && !global.document) {
    const { fetch } = global;
    global.fetch = (url, init) => fetch('data:application/json,' + config.response, init);
  }
  const compare = config.survey && surveyBuiltins(global);
  let replaced = [];
  try {
    if (config.prelude) (0, global.eval)(config.prelude);
    if (global[config.drain] && !host.task) throw new Error(config.drain + ' needs an engine with a setTimeout of its own');
    if (compare) replaced = compare();
  } catch (error) {
    record('prelude ' + stringify(String(error)));
  }
  notePolyfill();
  const clock = clockOf(global);
  const drain = host.task && global[config.drain];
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
      if (lines++ > config.maxLines) {
        if (lines === config.maxLines + 2) finish(); // which sends what is held back
        throw new RangeError('too many lines');
      }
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

  function finish() {
    if (!host.done) return;
    record('done');
    chunks++;
    host.done();
  }

  // adopt makes the global console that of a plain script, which runs next. It
  // returns the function to call once that script has run or is about to. In a survey
  // it first prints what the prelude replaced.
  function adopt(job) {
    if (!config.embedded && !job.virtual) {
      announceWaits(global, (delay) => record('wait ' + delay));
      announceSleeps(global, config.timerModules && host.builtin, watchTimers, (delay) => record('sleep ' + delay));
    }
    enter(job, null);
    const console = Object.create(global.console || null), printers = begin(0).console;
    keys(printers).forEach((name) => defineProperty(console, name, getOwnPropertyDescriptor(printers, name)));
    defineProperty(global, 'console', { value: console, writable: true, configurable: true });
    if (config.host === 'web') global.alert = console.log;
    replaced.forEach((name) => console.log(name));
    return () => { if (host.done || drain) settle(job, finish); };
  }

  return { record, begin, enter, settle, finish, drain, adopt };
}
