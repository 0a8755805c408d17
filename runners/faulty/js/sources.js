// The task sources other than timers, and storage.

const messageEvent = (data) => Object.assign(new Event('message'), { data });

class MessagePort extends EventTarget {
  waiting = [];

  postMessage(data) {
    const to = this.peer;
    if (!to.started && has('early-messages-lost')) return;
    to.waiting.push(data);
    if (to.started && has('port-message-is-job')) enqueue(() => to.deliver());
    else queueTask('port', () => to.deliver(), 0, to);
  }

  deliver() {
    const all = has('port-messages-share-checkpoint');
    while (this.waiting.length > 0) {
      const data = has('port-messages-reversed') ? this.waiting.pop() : this.waiting.shift();
      dispatch(this, messageEvent(data), all || has('port-listeners-share-checkpoint'));
      if (!all) break;
    }
  }

  start() { this.started = true; }

  set onmessage(callback) {
    this.setHandler('message', callback);
    this.start();
  }
}

globalThis.MessageChannel = class {
  port1 = new MessagePort();
  port2 = new MessagePort();

  constructor() {
    this.port1.peer = this.port2;
    this.port2.peer = this.port1;
  }
};

const windowMessages = [];
globalThis.postMessage = (data) => {
  const deliver = () => dispatch(window, messageEvent(has('window-messages-reversed') ? windowMessages.pop() : windowMessages.shift()));
  windowMessages.push(data);
  if (has('window-message-at-once')) deliver();
  else queueTask('window', deliver);
};

// frameRequests wait for the next frame, and frame is the rest of this one.
let frameRequests = [], frame = [], frameQueued = false;

function runFrame() {
  frame = frameRequests;
  frameRequests = [];
  frameQueued = false;
  if (has('frame-reversed')) frame.reverse();
  while (frame.length > 0) {
    const { callback } = frame.shift();
    callBack(() => callback(now()), has('frame-shares-checkpoint'));
    if (has('timers-inside-frame') && timers.length > 0 && timers[0].due <= now() + 1) {
      waitUntil(timers[0].due);
      runTimer(timers[0]);
    }
  }
}

globalThis.requestAnimationFrame = (callback) => {
  if (!frameQueued) queueTask('frame', runFrame, 16 - (now() % 16));
  frameQueued = true;
  frameRequests.push({ handle: ++lastHandle, callback });
  return lastHandle;
};

globalThis.cancelAnimationFrame = (handle) => {
  if (has('cancel-drops-frame') && frameRequests.some((request) => request.handle === handle)) frameRequests = [];
  for (const list of has('cancel-fails-in-frame') ? [frameRequests] : [frameRequests, frame]) {
    remove(list, list.find((request) => request.handle === handle));
  }
};

// network returns a promise that a task settles, unless the signal is aborted first.
function network(produce, signal, atOnce) {
  const { promise, resolve, reject } = capability(Promise);
  if (signal && signal.aborted) reject(signal.reason);
  else if (atOnce) resolve(produce());
  else queueTask('network', () => resolve(produce()), 2);
  if (signal) signal.algorithms.push(() => reject(signal.reason));
  return promise;
}

class Response {
  ok = true;
  status = 200;
  bodyUsed = false;

  constructor(text) { this.content = text; }

  read(parse) {
    if (this.bodyUsed && !has('body-read-twice')) return network(null, AbortSignal.abort(new TypeError('the body is used')));
    this.bodyUsed = this.content !== undefined;
    const abortedBefore = this.signal && this.signal.aborted; // a later abort finds the last chunk read
    return network(() => parse(this.content || ''), abortedBefore && this.signal, !this.bodyUsed || has('body-read-in-job'));
  }

  text() { return this.read(String); }
  json() { return this.read(JSON.parse); }
}

globalThis.Response = Response;
globalThis.fetch = (url, { signal } = {}) => {
  if (has('fetch-ignores-signal')) signal = undefined;
  signal = signal && AbortSignal.any([signal]);
  return network(() => Object.assign(new Response('{"ok":true}'), { signal }), signal, has('fetch-settles-in-job'));
};

globalThis.navigator = {
  geolocation: {
    getCurrentPosition(found, failed = () => {}) {
      const answer = () => (scenario.denied ? failed({ code: 1 }) : found({ coords: { latitude: 51.5, longitude: -0.125 } }));
      if (has('refusal-at-once') && scenario.denied) callBack(answer);
      else if (has('position-is-job')) enqueue(answer);
      else queueTask('geolocation', () => callBack(answer), 3);
    },
  },
};

const stored = new Map();
globalThis.localStorage = {
  getItem: (key) => (stored.has(key) ? stored.get(key) : null),
  setItem: (key, value) => lateIf('storage-writes-late', () => void stored.set(key, String(value))),
  removeItem: (key) => void stored.delete(key),
  clear: () => stored.clear(),
  get length() { return stored.size; },
};
