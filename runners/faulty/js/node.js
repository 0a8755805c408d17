// Node's event loop: timers, poll and check, with two queues drained after each callback.

const ticks = [], reads = [], immediates = [], listeners = [];
let batch = [], unhandled = [], handledLate = [], inTick = false, ended = false;

function emit(type, ...args) {
  const called = listeners.filter((listener) => listener.type === type);
  called.forEach(({ callback }) => callback(...args));
  return called.length > 0;
}

host.report = (error) => {
  ended = ended || !emit('uncaughtException', error);
  immediates.push(() => {});
};
host.task = (run) => setImmediate(run);
host.track = (promise, handled) => {
  if (!handled) unhandled.push(promise);
  else if (promise[STATE].reported) handledLate.push(promise);
};

// guarded reports whether run returned.
function guarded(run) {
  try {
    if (!ended) run();
    return true;
  } catch (error) {
    host.report(error);
    return false;
  }
}

// runTicks reports whether all of them returned.
function runTicks() {
  let allowed = has('ticks-one-generation') ? ticks.length : has('ticks-stop-at-1000') ? 1000 : Infinity;
  if (has('ticks-stop-at-10')) allowed = 10;
  for (inTick = true; allowed > 0 && ticks.length > 0; allowed--) {
    if (!guarded(ticks.shift()) && !has('ticks-go-on-after-throw')) {
      if (has('throw-drops-ticks')) ticks.length = 0;
      inTick = false;
      return false;
    }
    if (has('jobs-between-ticks')) drain();
  }
  inTick = false;
  return true;
}

function reportRejections() {
  const late = handledLate.splice(0), fresh = unhandled.splice(0).filter((promise) => !promise[STATE].handled);
  late.forEach((promise) => emit('rejectionHandled', promise));
  for (const promise of has('node-rejections-reversed') ? fresh.reverse() : fresh) {
    promise[STATE].reported = true;
    if (!emit('unhandledRejection', promise[STATE].value, promise)) host.report(promise[STATE].value);
  }
  return late.length + fresh.length > 0;
}

// callBack reports whether run returned. If it throws, the queues are left as they are.
function callBack(run, skipQueues) {
  const returned = guarded(run);
  if (returned && !skipQueues) drainQueues();
  return returned;
}

function drainQueues() {
  if (has('jobs-before-ticks')) drain();
  do {
    if (!runTicks()) return;
    if (has('rejections-before-jobs')) reportRejections();
    if (!ended) drain();
    if (has('late-ticks-wait') && ticks.length > 0) return void host.task(() => {});
  } while (!ended && (ticks.length > 0 || reportRejections()));
}

globalThis.process = {
  on(type, callback) { listeners.push({ type, callback }); },
  nextTick(callback, ...args) {
    const tick = () => (has('tick-arguments-lost') ? callback() : callback(...args));
    if (has('tick-is-job')) enqueue(tick);
    else if (has('nested-ticks-first') && inTick) ticks.unshift(tick);
    else ticks.push(tick);
  },
};

const setting = (repeats) => (callback, given, ...args) => {
  const delay = given >= 1 && given < 2 ** 31 ? Math.trunc(given) : has('zero-before-one') ? 0 : 1;
  return startTimer(callback, delay, args, repeats).handle;
};
globalThis.setTimeout = setting(false);
globalThis.setInterval = setting(true);

globalThis.setImmediate = (callback, ...args) => {
  const immediate = () => (has('immediate-arguments-lost') ? callback() : callback(...args));
  if (has('immediate-is-timer')) return setTimeout(immediate, 1);
  if (batch.length > 0 && has('nested-immediate-runs-next')) batch.unshift(immediate);
  else immediates.push(immediate);
  return immediate;
};

globalThis.clearImmediate = (immediate) => {
  if (has('immediate-is-timer')) clearTimeout(immediate);
  if (has('clear-immediate-drops-rest') && immediates.includes(immediate)) immediates.length = immediates.indexOf(immediate);
  remove(immediates, immediate);
  if (!has('clear-immediate-fails-in-check')) remove(batch, immediate);
};

const modules = {
  fs: {
    readFile(path, callback) {
      if (has('read-at-once')) callback(null, '');
      else if (has('read-is-tick')) ticks.push(() => callback(null, ''));
      else reads.push({ due: now() + (has('slow-reads') ? 30 : 2), run: () => callback(null, '') });
    },
  },
  'timers/promises': {
    setTimeout: (delay, value) => new Promise((resolve) => {
      if (has('timer-promise-loses-value')) value = undefined;
      setTimeout(() => (has('timer-promise-late') ? setImmediate(resolve, value) : resolve(value)), delay);
    }),
    setImmediate: (value) => new Promise((resolve) => (has('immediate-promise-at-once') ? resolve(value)
      : setImmediate(resolve, has('immediate-promise-loses-value') ? undefined : value))),
  },
};
globalThis.require = (name) => modules[name.replace('node:', '')];
globalThis.__filename = '/program.js';

function timersPhase(time) {
  const due = () => timers.length > 0 && timers[0].due <= time;
  let next = null; // Node goes on with the due timers of the same delay
  while (due()) {
    const timer = next || timers[0];
    let returned;
    fire(timer, (run) => { returned = guarded(run); });
    if (repeats(timer)) arm(timer, now());
    const sibling = () => timers.find((other) => other.delay === timer.delay && other.due <= time);
    const skipsDrain = !returned && !has('drain-after-timer-throws') && sibling();
    if (!skipsDrain && !(has('node-timers-share-drain') && due())) drainQueues();
    next = sibling();
    if (has('timers-phase-goes-on')) {
      waitUntil(now() + 1);
      time = now();
    }
  }
}

function checkPhase() {
  drainQueues();
  batch = immediates.splice(0);
  if (has('immediates-reversed')) batch.reverse();
  while (batch.length > 0) {
    const returned = callBack(batch.shift(), has('immediates-share-drain') && batch.length > 0);
    if (!returned && batch.length === 0 && !ended && !has('throw-ends-check-phase')) batch = immediates.splice(0);
    if (has('timers-between-immediates')) {
      waitUntil(now() + 1);
      timersPhase(now());
    }
  }
}

host.run = ({ module }, main) => {
  guarded(() => {
    if (!module) return apply(main, {}, []);
    subscribe(main(), () => {}, host.report);
    if (!has('module-ticks-first')) drain();
  });
  drainQueues();
  for (let turns = 0; !ended && timers.length + reads.length + immediates.length > 0; turns++) {
    if (turns === maxTurns) return stop('hung');
    if (immediates.length === 0) waitUntil(Math.min(timers.length > 0 ? timers[0].due : Infinity, ...reads.map((read) => read.due)));
    else if (!has('fast-turns')) waitUntil(now() + 1);
    timersPhase(now());
    while (reads.length > 0 && reads[0].due <= now()) {
      callBack(reads.shift().run);
      if (has('timers-after-poll')) {
        waitUntil(now() + 1);
        timersPhase(now());
      }
    }
    checkPhase();
    if (timers.length + reads.length === 0 && has('immediates-do-not-hold-loop')) return;
  }
};
