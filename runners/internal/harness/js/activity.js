// watchActivity wraps every way in which a page can be given work for later, since a
// page has no way of its own to say that it is idle. It calls changed whenever
// something happens. request(path, fn) makes a round trip to the page's server.
function watchActivity(global, request, changed) {
  const { apply } = Reflect;
  const { then } = Promise.prototype;
  const { addEventListener } = EventTarget.prototype;
  const listen = (target, type, listener) => apply(addEventListener, target, [type, listener, true]);
  const nativeTimeout = global.setTimeout.bind(global);
  const timers = watchTimers(global, changed);
  const frames = new Set(), ports = new Map();
  const messages = []; // a release for each window message on its way
  let holds = 0, job = {};
  let abortable = false; // whether the job has given fetch any options

  const activity = {
    enter(given) { job = given; abortable = false; },
    busy() {
      let busy = holds + timers.size + frames.size > 0;
      if (!busy) ports.forEach((port) => { busy = busy || (port.started && !port.closed && port.waiting > 0); });
      return busy;
    },
    // checkpoint returns a function that forgets the ports made after this call.
    checkpoint() {
      const kept = new Set(ports.keys());
      return () => ports.forEach((_, port) => { if (!kept.has(port)) port.close(), ports.delete(port); });
    },
  };

  // hold keeps the page busy until the function it returns is called.
  function hold() {
    holds++;
    return () => { holds--; changed(); };
  }

  function around(object, name, wrapper) {
    const original = object[name];
    if (!original) return;
    object[name] = function (...args) { return wrapper((...given) => apply(original, this, given), args, this); };
  }

  function releasing(release, callback) {
    return function () {
      release();
      if (typeof callback === 'function') return apply(callback, this, arguments);
    };
  }

  // A handler would hide a rejection from a program that listens for those. Such a
  // promise is outlasted by a series of requests, each as long as its own.
  function awaited(promise, mayReject) {
    const release = hold();
    const outlast = (trips) => (trips === 0 ? release() : request('/response', () => outlast(trips - 1)));
    if (mayReject && job.rejections) {
      outlast(8);
      return promise;
    }
    // Otherwise then would look up a constructor that the program may have patched.
    if (job.patches) Reflect.defineProperty(promise, 'constructor', { value: undefined, configurable: true });
    apply(then, promise, [release, release]);
    delete promise.constructor;
    return promise;
  }

  around(global, 'fetch', (call, [, init]) => {
    if (init) abortable = true;
    return awaited(call('/response', init), !!init);
  });
  for (const name of ['text', 'json']) {
    around(Response.prototype, name, (call, args, response) => {
      const mayReject = abortable || response.bodyUsed || (name === 'json' && !response.url);
      return awaited(call(), mayReject);
    });
  }

  around(global, 'requestAnimationFrame', (call, [callback]) => {
    if (typeof callback !== 'function') return call(callback);
    const id = call(releasing(() => { frames.delete(id); changed(); }, callback));
    frames.add(id);
    return id;
  });
  around(global, 'cancelAnimationFrame', (call, args) => { call(...args); frames.delete(args[0]); changed(); });

  // Chrome answers a request made in the task of an answer only when the position
  // changes, which an emulated one never does. So such a request is made a task later.
  let answering = 0;
  around(navigator.geolocation || {}, 'getCurrentPosition', (call, [found, failed, options]) => {
    if (typeof found !== 'function') return call(found);
    const release = hold();
    const answered = () => { answering++; nativeTimeout(() => answering--); release(); };
    const ask = () => call(releasing(answered, found), releasing(answered, failed), options);
    if (answering > 0) nativeTimeout(ask);
    else ask();
  });

  // A listener would put a microtask checkpoint before the program's own listeners.
  around(AbortSignal, 'timeout', (call, args) => {
    const signal = call(...args), release = hold();
    const check = () => (signal.aborted ? release() : nativeTimeout(check, 4));
    check();
    return signal;
  });

  around(global, 'postMessage', (call, args) => {
    call(...args);
    if (typeof args[1] !== 'string' || ['*', '/', location.origin].includes(args[1])) messages.push(hold());
  });
  listen(global, 'message', (event) => { if (event.isTrusted && messages.length > 0) messages.shift()(); });
  listen(global, 'unhandledrejection', changed);
  listen(global, 'rejectionhandled', changed);

  global.MessageChannel = new Proxy(MessageChannel, {
    construct(original, args, target) {
      const channel = Reflect.construct(original, args, target);
      for (const [port, peer] of [[channel.port1, channel.port2], [channel.port2, channel.port1]]) {
        const state = { peer, started: false, closed: false, waiting: 0 };
        ports.set(port, state);
        listen(port, 'message', (event) => { if (event.isTrusted) state.waiting--; changed(); });
      }
      return channel;
    },
  });
  const noting = (note) => (call, args, port) => {
    call(...args);
    if (ports.has(port)) note(ports.get(port));
    changed();
  };
  const noteStart = noting((port) => { port.started = true; });
  const onmessage = Object.getOwnPropertyDescriptor(MessagePort.prototype, 'onmessage');
  around(onmessage, 'set', noteStart);
  Object.defineProperty(MessagePort.prototype, 'onmessage', onmessage);
  around(MessagePort.prototype, 'start', noteStart);
  around(MessagePort.prototype, 'close', noting((port) => { port.closed = true; }));
  around(MessagePort.prototype, 'postMessage', noting((port) => { if (!port.closed) ports.get(port.peer).waiting++; }));

  return activity;
}
