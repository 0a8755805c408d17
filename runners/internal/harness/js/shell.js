// shellHost is the host for any engine that runs a file and prints. It cannot tell
// when the engine is idle: the end of the output says that.
function shellHost(global, bareTimer) {
  if (bareTimer) supplyTimeouts(global, bareTimer);
  const { console, setTimeout } = global;
  const write = console && console.log ? console.log.bind(console) : global.print;
  const task = setTimeout && ((fn) => { setTimeout(fn, 0); });
  return { write, task, whenIdle: (job, fn) => task(fn) };
}

// embeddedHost is shellHost for an engine inside a Go program. There a native
// console.log can misbehave when it is called with no JavaScript on the stack, as in
// then(console.log). A proxy whose trap is looked up by a native getter makes such a
// call, before the real one.
function embeddedHost(global) {
  const host = shellHost(global, null);
  const blank = host.write.bind(undefined, '');
  if (global.Proxy && blank() === undefined) {
    host.relay = (log) => new Proxy(log, Object.defineProperty({ __proto__: null }, 'apply', { get: blank }));
  }
  return host;
}
