// The files of this folder are joined into one function, whose parameter quirks
// names the ways in which this engine differs from the plain one.
const has = quirks.has.bind(quirks);
const { apply } = Reflect;
const isObject = (value) => (typeof value === 'object' && value !== null) || typeof value === 'function';
const isFunction = (value) => typeof value === 'function';
const remove = (list, item) => {
  const at = list.indexOf(item);
  if (at >= 0) list.splice(at, 1);
};

// The host fills these in.
const host = { report: null, track: null, task: null, run: null };

// stop says how the run ended, in a line that the Go side takes off the trace.
const { log } = console;
const stop = (ending) => log('\0' + ending);

// sideJobs is the second queue that several faults keep.
const jobs = [], sideJobs = [];
let draining = false;

function enqueue(job, aside) {
  if (has('queue-drops-at-64') && jobs.length === 64) return;
  if (jobs.length === 24 && has('queue-drops-at-24')) return;
  if (has('queue-wraps-at-16') && jobs.length === 16) jobs.push(jobs.shift());
  if (has('nested-jobs-first') && draining) jobs.unshift(job);
  else (aside ? sideJobs : jobs).push(job);
}

// lateIf runs an action now, or under the given fault one tick later.
const lateIf = (fault, action) => (has(fault) ? enqueue(action) : action());

// twoTicksOn runs an action two ticks later.
const twoTicksOn = (action) => enqueue(() => enqueue(action));

function drain() {
  if (draining) return;
  draining = true;
  let allowed = has('drain-stops-at-100') ? 100 : has('drain-stops-at-1024') ? 1024 : has('drain-one-generation') ? jobs.length : Infinity;
  if (has('drain-stops-at-32')) allowed = 32;
  for (; allowed > 0 && jobs.length + sideJobs.length > 0; allowed--) {
    const first = has('queue-microtask-first') ? sideJobs : jobs;
    const job = first.shift() || jobs.shift() || sideJobs.shift();
    try {
      job();
    } catch (error) {
      host.report(error);
      if (has('throw-drops-jobs')) jobs.length = 0;
    }
    if (has('ticks-between-jobs')) runTicks();
  }
  draining = false;
  if (jobs.length > 0) host.task(() => {});
}

globalThis.queueMicrotask = (callback) => {
  if (has('queue-microtask-is-task')) return host.task(callback);
  if (has('queue-microtask-dedupes') && jobs.some((job) => job.callback === callback)) return;
  const job = () => {
    const result = has('queue-microtask-passes-argument') ? callback(0) : callback();
    if (has('queue-microtask-adopts')) new Promise((resolve) => resolve(result));
  };
  job.callback = callback;
  if (has('queue-microtask-later')) return twoTicksOn(() => enqueue(job));
  lateIf('queue-microtask-late', () => enqueue(job, has('queue-microtask-first') || has('queue-microtask-last')));
};
