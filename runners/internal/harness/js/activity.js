// watchActivity wraps every way in which a page can be given work for later, since a
// page has no way of its own to say that it is idle. It calls changed whenever
// something happens. request(path, fn) makes a round trip to the page's server.
function watchActivity(global, request, changed) {
  const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { prototype: promises } = Promise, { then } = promises, { species } = Symbol;
  const ownSpecies = getOwnPropertyDescriptor(Promise, species).get;
  const isAborted = getterOf(AbortSignal, 'aborted'), isUsed = getterOf(Response, 'bodyUsed'), urlOf = getterOf(Response, 'url');
  const firstPortOf = getterOf(MessageChannel, 'port1'), secondPortOf = getterOf(MessageChannel, 'port2');
  const { addEventListener } = EventTarget.prototype;
  const listen = (target, type, listener) => apply(addEventListener, target, [type, listener, true]);
  const nativeTimeout = global.setTimeout.bind(global);
  const timers = watchTimers(global, changed);
  const frames = unpatchable(new Set()), ports = unpatchable(new Map());
  const messages = createQueue(); // a release for each window message on its way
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

  // around puts wrapper(call, args, receiver) in a method's place. call takes a list of
  // arguments, since spreading one would use an iterator that may be patched.
  function around(object, name, wrapper) {
    const original = object[name];
    if (!original) return;
    object[name] = disguise(function (...args) { return wrapper((given = args) => apply(original, this, given), args, this); }, original);
  }

  function releasing(release, callback) {
    return function () {
      release();
      if (typeof callback === 'function') return apply(callback, this, arguments);
    };
  }

  function isSpeciesPatched() {
    const constructor = getOwnPropertyDescriptor(promises, 'constructor'), maker = getOwnPropertyDescriptor(Promise, species);
    return !constructor || constructor.value !== Promise || !maker || maker.get !== ownSpecies;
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
    if (isSpeciesPatched()) defineProperty(promise, 'constructor', { __proto__: null, value: undefined, configurable: true });
    apply(then, promise, [release, release]);
    delete promise.constructor;
    return promise;
  }

  around(global, 'fetch', (call, { 1: init }) => {
    if (init) abortable = true;
    return awaited(call(['/response', init]), !!init);
  });
  for (const name of ['text', 'json']) {
    around(Response.prototype, name, (call, args, response) => {
      const mayReject = abortable || isUsed(response) || (name === 'json' && !urlOf(response));
      return awaited(call(), mayReject);
    });
  }

  around(global, 'requestAnimationFrame', (call, { 0: callback }) => {
    if (typeof callback !== 'function') return call();
    const id = call([releasing(() => { frames.delete(id); changed(); }, callback)]);
    frames.add(id);
    return id;
  });
  around(global, 'cancelAnimationFrame', (call, args) => { call(); frames.delete(args[0]); changed(); });

  // Chrome answers a request made in the task of an answer only when the position
  // changes, which an emulated one never does. So such a request is made a task later.
  let answering = 0;
  around(navigator.geolocation || {}, 'getCurrentPosition', (call, { 0: found, 1: failed, 2: options }) => {
    if (typeof found !== 'function') return call();
    const release = hold();
    const answered = () => { answering++; nativeTimeout(() => answering--); release(); };
    const ask = () => call([releasing(answered, found), releasing(answered, failed), options]);
    if (answering > 0) nativeTimeout(ask);
    else ask();
  });

  // A listener would put a microtask checkpoint before the program's own listeners.
  around(AbortSignal, 'timeout', (call, args) => {
    const signal = call(), release = hold();
    const check = () => (isAborted(signal) ? release() : nativeTimeout(check, 4));
    nativeTimeout(check, typeof args[0] === 'number' ? args[0] : 0);
    return signal;
  });

  around(global, 'postMessage', (call, args) => {
    call();
    const target = args[1];
    if (typeof target !== 'string' || target === '*' || target === '/' || target === location.origin) messages.push(hold());
  });
  listen(global, 'message', (event) => { if (event.isTrusted && messages.size > 0) messages.shift()(); });
  listen(global, 'unhandledrejection', changed);
  listen(global, 'rejectionhandled', changed);

  function watchPort(port, peer) {
    const state = { peer, started: false, closed: false, waiting: 0 };
    ports.set(port, state);
    listen(port, 'message', (event) => { if (event.isTrusted) state.waiting--; changed(); });
  }
  global.MessageChannel = new Proxy(MessageChannel, {
    __proto__: null,
    construct(original, args, target) {
      const channel = construct(original, args, target);
      watchPort(firstPortOf(channel), secondPortOf(channel));
      watchPort(secondPortOf(channel), firstPortOf(channel));
      return channel;
    },
  });
  const noting = (note) => (call, args, port) => {
    call();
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
