// Events and aborts: https://dom.spec.whatwg.org/#events

class Event {
  constructor(type, { bubbles = false, cancelable = false, detail = null } = {}) {
    Object.assign(this, { type, bubbles, cancelable, detail, eventPhase: 0, defaultPrevented: false });
  }

  preventDefault() { this.defaultPrevented = this.defaultPrevented || ((this.cancelable || has('any-event-cancels')) && !this.passive); }

  stopPropagation() {
    if (has('stop-ignored')) return;
    this.stopped = true;
    this.stoppedNow = this.stoppedNow || has('stop-is-immediate');
  }

  stopImmediatePropagation() {
    this.stopped = true;
    this.stoppedNow = !has('immediate-stop-is-plain');
  }
}

const optionsOf = (given) => (isObject(given) ? given : { capture: given });

class EventTarget {
  listeners = [];

  find(type, callback, capture) {
    return this.listeners.find((l) => l.type === type && l.callback === callback && l.capture === !!capture && !l.isHandler);
  }

  addEventListener(type, callback, given) {
    const { capture, once, passive, signal } = optionsOf(given);
    if ((this.find(type, callback, capture) && !has('duplicate-listeners-kept')) || (signal && signal.aborted)) return;
    const listener = { type, callback, capture: !!capture, once, passive };
    this.listeners.push(listener);
    if (type === 'message' && this.peer && has('listener-starts-port')) this.start();
    if (signal && !has('signal-keeps-listener')) signal.algorithms.push(() => remove(this.listeners, listener));
  }

  removeEventListener(type, callback, given) {
    remove(this.listeners, this.find(type, callback, optionsOf(given).capture));
    if (has('remove-ignores-capture')) remove(this.listeners, this.find(type, callback, !optionsOf(given).capture));
  }

  dispatchEvent(event) {
    if (has('dispatch-is-task')) queueTask('dom', () => dispatch(this, event));
    else lateIf('dispatch-is-job', () => dispatch(this, event));
    return !event.defaultPrevented;
  }

  setHandler(type, callback) {
    const old = this.listeners.find((l) => l.type === type && l.isHandler);
    if (old && callback && !has('handler-moves-last')) return void (old.callback = callback);
    remove(this.listeners, old);
    if (callback) this.listeners.push({ type, callback, capture: false, isHandler: true });
  }

  set onclick(callback) { this.setHandler('click', callback); }
  set onabort(callback) { this.setHandler('abort', callback); }
}

function dispatch(target, event, skipCheckpoints) {
  const above = [];
  for (let node = target.parentNode; node; node = node.parentNode) above.push(node);
  event.target = target;
  const invoke = (at, phase, capture) => {
    if (event.stopped) return;
    event.eventPhase = phase;
    event.currentTarget = at;
    for (const listener of has('added-listener-runs') ? at.listeners : [...at.listeners]) {
      const { type, callback, once } = listener;
      if (type !== event.type || (capture !== undefined && listener.capture !== capture) || event.stoppedNow) continue;
      if (!at.listeners.includes(listener) && !has('removed-listener-runs')) continue;
      if (once && !has('once-removed-after')) remove(at.listeners, listener);
      event.passive = listener.passive;
      callBack(() => {
        try {
          const result = isFunction(callback) ? apply(callback, at, [event]) : callback.handleEvent(event);
          if (listener.isHandler && result === false) event.preventDefault();
        } catch (error) {
          if (has('throw-stops-dispatch')) event.stopped = event.stoppedNow = true;
          throw error;
        }
      }, skipCheckpoints);
      event.passive = false;
      if (once) remove(at.listeners, listener);
      if (has('dispatch-drains')) checkpoint();
    }
  };
  if (event.bubbles || !has('capture-needs-bubbles')) [...above].reverse().forEach((at) => invoke(at, 1, true));
  if (has('target-ignores-capture')) invoke(target, 2);
  else [true, false].forEach((capture) => invoke(target, 2, capture));
  if (event.bubbles || has('every-event-bubbles')) above.forEach((at) => invoke(at, 3, false));
  Object.assign(event, { eventPhase: 0, currentTarget: null, stopped: false, stoppedNow: false });
}

const namedError = (name) => Object.assign(new Error(), { name });

class AbortSignal extends EventTarget {
  aborted = false;
  algorithms = [];
  dependents = [];

  throwIfAborted() { if (this.aborted) throw this.reason; }

  static abort(reason) {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    const signal = new AbortSignal();
    const expire = () => abort(signal, namedError(has('timeout-signal-wrong-reason') ? 'AbortError' : 'TimeoutError'));
    startTimer(() => queueTask('signal', expire), delay, [], false).level = 0;
    return signal;
  }

  static any(signals) {
    const aborted = signals.find((signal) => signal.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal();
    signal.sources = new Set(signals.flatMap((source) => [...(source.sources || [source])]));
    signal.sources.forEach((source) => source.dependents.push(signal));
    return signal;
  }
}

function abort(signal, reason = namedError('AbortError')) {
  if (signal.aborted && !has('abort-fires-twice')) return;
  const all = [signal, ...signal.dependents.filter((dependent) => !dependent.aborted)];
  all.forEach((each) => Object.assign(each, { aborted: true, reason }));
  if (has('dependent-signal-loses-reason')) all.slice(1).forEach((each) => { each.reason = namedError('AbortError'); });
  if (has('dependent-signals-first')) all.reverse();
  for (const each of all) {
    each.algorithms.forEach((algorithm) => algorithm());
    if (has('abort-event-is-task')) queueTask('dom', () => dispatch(each, new Event('abort')));
    else lateIf('abort-event-is-job', () => dispatch(each, new Event('abort')));
  }
}

class AbortController {
  signal = new AbortSignal();
  abort(reason) { abort(this.signal, reason); }
}

const window = new EventTarget();
Object.assign(globalThis, {
  Event, CustomEvent: Event, EventTarget, AbortSignal, AbortController, onerror: null, onunhandledrejection: null,
  addEventListener: (...args) => window.addEventListener(...args),
  removeEventListener: (...args) => window.removeEventListener(...args),
});
