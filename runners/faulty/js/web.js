// HTML's event loop: https://html.spec.whatwg.org/multipage/webappapis.html#event-loops

// tasks holds all but the timers, in order of queueing.
const tasks = [];
let stack = 0, nesting = 0, scenario = {};

// A task for a port waits until that is started.
const queueTask = (source, run, wait = 0, port = null) => tasks.push({ source, run, port, due: now() + wait });
host.task = (run) => queueTask('other', () => callBack(run));

// callBack calls into the program, and drains the jobs if that leaves the stack empty.
function callBack(run, skipCheckpoint) {
  const thrown = [];
  stack++;
  try {
    run();
  } catch (error) {
    thrown.push(error);
  }
  if (--stack === 0 && !skipCheckpoint) checkpoint();
  thrown.forEach(host.report);
}

function checkpoint() {
  if (draining) return;
  const outer = nesting;
  nesting = 0;
  drain();
  nesting = outer;
  notifyRejections();
}

host.report = (error) => {
  const report = () => dispatch(window, Object.assign(new Event('error', { cancelable: true }), { error }));
  if (has('error-event-is-task')) queueTask('dom', report);
  else if (!(has('job-throw-swallowed') && draining)) report();
};

let unhandled = [];
host.track = (promise, handled) => {
  if (!handled) {
    unhandled.push(promise);
    if (has('rejection-reported-at-once')) notifyRejections();
  } else if (promise[STATE].reported && !has('rejection-handled-lost')) {
    queueTask('dom', () => tell('rejectionhandled', promise));
  }
};

const tell = (type, promise) => dispatch(window, Object.assign(new Event(type, { cancelable: true }), { promise, reason: promise[STATE].value }));

function notifyRejections() {
  if (unhandled.length === 0) return;
  const batch = has('rejection-not-rechecked') ? unhandled.filter((promise) => !promise[STATE].handled) : unhandled;
  unhandled = [];
  if (has('rejections-reversed')) batch.reverse();
  const notify = () => batch.forEach((promise) => {
    const state = promise[STATE];
    if (state.handled && !has('rejection-not-rechecked')) return;
    tell('unhandledrejection', promise);
    state.reported = !state.handled;
  });
  if (has('rejection-reported-at-once')) notify();
  else queueTask('dom', notify);
}

function clamped(delay) {
  if (has('no-clamp')) return delay;
  return nesting > (has('clamp-from-depth-2') ? 1 : 5) ? Math.max(delay, 4) : delay;
}

const setting = (repeats) => (callback, given, ...args) => {
  let delay = Math.max(given | 0, 0);
  if (has('string-delay-is-zero') && typeof given === 'string') delay = 0;
  if (has('fractions-round-up') && given > 0 && given < 100) delay = Math.ceil(given);
  if (has('missing-delay-is-one') && given === undefined) delay = 1;
  if (has('negative-delay-first') && given < 0) delay = given;
  if (has('huge-delay-saturates') && given >= 2 ** 31) delay = 1000;
  if (has('zero-delay-is-job') && delay === 0 && !repeats && nesting > 0) return void enqueue(() => callback(...args));
  const timer = startTimer(callback, clamped(delay), args, repeats);
  timer.level = nesting + 1;
  if (has('set-timeout-drains') && stack === 1) checkpoint();
  return timer.handle;
};
globalThis.setTimeout = setting(false);
globalThis.setInterval = setting(true);

function runTimer(timer) {
  const again = () => {
    if (!repeats(timer)) return;
    timer.delay = clamped(timer.delay);
    timer.level++;
    arm(timer, now());
  };
  const moreDue = timers.length > 1 && timers[1].due <= now();
  const skip = (has('timers-share-checkpoint') && moreDue) || (has('interval-skips-checkpoint') && timer.repeats && moreDue);
  nesting = timer.level;
  fire(timer, (run) => callBack(() => {
    if (has('repeat-armed-before-callback')) again();
    run();
    if (has('repeat-armed-before-jobs')) again();
  }, skip));
  if (!has('repeat-armed-before-callback') && !has('repeat-armed-before-jobs')) again();
  nesting = 0;
}

function nextTask() {
  const ready = tasks.filter(({ port }) => !port || port.started);
  if (has('newest-source-first')) return ready.find((task) => task.source === ready[ready.length - 1].source);
  return ready.reduce((a, b) => (b.due < a.due ? b : a), ready[0]);
}

// turn runs one task, and reports whether there was one.
function turn() {
  const timer = timers[0], task = nextTask();
  if (!timer && !task) {
    if (jobs.length > 0) checkpoint();
    else if (scenario.clicks.length > 0) userClick(scenario.clicks.shift());
    else return false;
    return true;
  }
  const timerFirst = !task || (timer && !has('timers-last') && (has('timers-first') || timer.due < task.due));
  waitUntil((timerFirst ? timer : task).due);
  turnStart = now();
  if (timerFirst) {
    runTimer(timer);
  } else {
    remove(tasks, task);
    task.run();
    checkpoint();
  }
  return true;
}

host.run = (setup, main) => {
  scenario = setup;
  // A script's exception is reported before its jobs run.
  callBack(() => {
    try {
      apply(main, globalThis, []);
    } catch (error) {
      host.report(error);
    }
  }, has('script-skips-checkpoint'));
  for (let turns = 0; turn(); turns++) if (turns === maxTurns) return stop('hung');
};
