// supplyTimeouts gives HTML's signature to a timer that takes a callback and a delay
// and nothing else. The order of timers remains the shell's own.
function supplyTimeouts(global, bareTimer) {
  const { apply } = Reflect;
  const { min, max } = Math;
  const slice = 250; // how long a cleared timer can keep the shell running
  const live = unpatchable(new Set());
  let last = 0;
  global.clearTimeout = (id) => { live.delete(id); };
  global.setTimeout = (callback, delay, ...args) => {
    const id = ++last;
    const wait = (left) => bareTimer(() => {
      if (left > slice) return live.has(id) && wait(left - slice);
      try {
        if (live.delete(id)) apply(callback, global, args);
      } catch (uncaught) {
        // It ends one callback, and not the event loop.
      }
    }, min(left, slice));
    wait(max(delay | 0, 0));
    live.add(id);
    return id;
  };
}
