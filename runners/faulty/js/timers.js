// A clock that jumps, and the timers that both hosts keep on it.
let skipped = 0;
const readClock = performance.now, readDate = Date.now;
const now = () => readClock() + skipped;
const waitUntil = (time) => { skipped += Math.max(0, Math.ceil(time - now())); };
performance.now = now;
Date.now = () => readDate() + skipped;

// A loop that is still going after so many turns never ends.
const maxTurns = 5000;

// timers holds those that wait, in the order that they will run, and active also the one that runs.
const timers = [], active = new Map();
let lastHandle = 0, running = null, turnStart = 0;

function startTimer(callback, delay, args, repeats) {
  if (has('timer-arguments-lost') || (repeats && has('interval-arguments-lost'))) args = [];
  if (has('third-argument-lost')) args = args.slice(0, 2);
  if (args.length > 1 && has('second-argument-lost')) args = args.slice(0, 1);
  const handle = has('handles-reused') ? active.size + 1 : ++lastHandle;
  const timer = { handle, callback, delay, args, repeats, runs: 0 };
  if (running && has('clear-takes-children')) timer.parent = running;
  active.set(handle, timer);
  arm(timer, now());
  return timer;
}

function arm(timer, from) {
  let wait = timer.delay;
  if (has('delays-ignored') || (has('repeats-not-delayed') && timer.runs > 0)) wait = 0;
  if (has('delays-halved')) wait /= 2;
  if (has('long-delays-cut')) wait = Math.min(wait, 32);
  if (has('delays-quartered')) wait /= 4;
  if (wait > 8 && has('delays-cut-at-8')) wait = 8;
  if (timer.repeats && timer.runs === 0 && has('interval-starts-at-once')) wait = 0;
  if (has('delay-from-loop-start')) from = turnStart;
  timer.due = from + wait;
  if (has('same-delay-shares-deadline')) timer.due = (timers.findLast((other) => other.delay === timer.delay) || timer).due;
  if (has('late-timers')) timer.due += timer.delay * 3 + 7;
  if (has('deadlines-rounded') || has('equal-deadlines-reversed') || has('unstable-heap')) timer.due = Math.ceil(timer.due / 4) * 4;
  let low = 0;
  for (let high = timers.length; low < high;) {
    const middle = (low + high) >> 1;
    if (precedes(timer, timers[middle])) high = middle;
    else low = middle + 1;
  }
  timers.splice(low, 0, timer);
}

// precedes reports whether a new timer goes ahead of an older one.
function precedes(timer, older) {
  if (has('fifo-timers')) return false;
  if (has('delays-sorted-as-text')) return String(timer.delay) < String(older.delay);
  if (has('shortest-delay-first')) return timer.delay < older.delay;
  if (has('equal-deadlines-reversed') || (has('unstable-heap') && timers.length > 8)) return timer.due <= older.due;
  const rank = ({ due, repeats }) => due + (has('intervals-after-timeouts') && repeats ? 1 : 0);
  return rank(timer) < rank(older);
}

// fire calls a timer's callback through the host's call.
function fire(timer, call) {
  remove(timers, timer);
  timer.runs++;
  if (!timer.repeats) active.delete(timer.handle);
  const args = has('repeat-arguments-lost') && timer.runs > 1 ? [] : timer.args;
  call(() => {
    running = timer;
    try {
      const result = apply(timer.callback, globalThis, has('timer-gets-lateness') ? [...args, Math.floor(now() - timer.due)] : args);
      if (has('timer-result-adopted')) cast(Promise, result);
    } catch (error) {
      if (has('throw-stops-interval')) active.delete(timer.handle);
      if (has('throw-drops-due-timers')) timers.filter(({ due }) => due <= now()).forEach((other) => remove(timers, other));
      if (!has('timer-throw-swallowed')) throw error;
    } finally {
      running = null;
    }
  });
}

const repeats = (timer) => active.get(timer.handle) === timer && !(has('interval-stops-at-5') && timer.runs === 5)
  && !(timer.runs === 3 && has('interval-stops-at-3'));

const clearing = (intervals) => (handle) => {
  const timer = active.get(handle);
  if (!timer) {
    if (has('clear-unknown-clears-last')) remove(timers, active.get(lastHandle));
    if (has('clear-spent-crashes') && handle > 0) stop('crashed');
    return;
  }
  if (has('clear-own-kind-only') && timer.repeats !== intervals) return;
  if (has('clear-fails-in-job') && draining) return;
  if (has('clear-fails-in-own-job') && draining && !timers.includes(timer)) return;
  if (has('clear-fails-when-due') && running && running !== timer && timer.due <= now()) return;
  if (running && running !== timer && has('clear-fails-in-timer')) return;
  if (has('clear-takes-children')) timers.filter(({ parent }) => parent === timer).forEach((child) => remove(timers, child));
  if (has('self-clear-runs-once-more') && running === timer && !timer.doomed) return void (timer.doomed = true);
  if (has('clear-takes-neighbour')) remove(timers, timers.find((other) => other.handle > handle && other.delay === timer.delay));
  if (has('clear-reorders') && timers.includes(timer)) timers.splice(timers.indexOf(timer), 0, timers.pop());
  if (has('cleared-interval-hangs') && timer.repeats) return void (timer.callback = () => {});
  active.delete(handle);
  remove(timers, timer);
};
globalThis.clearTimeout = clearing(false);
globalThis.clearInterval = clearing(true);
