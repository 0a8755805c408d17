// watchTimers wraps the timer functions, passing everything through, and returns the
// live timers as a map from handle to delay. It calls changed(delay) when one is
// set or has run, and changed(0) when one is done with.
function watchTimers(global, changed) {
  const { apply } = Reflect;
  const live = unpatchable(new Map());
  const wrap = (name, wrapper) => {
    const original = global[name];
    if (typeof original === 'function') Reflect.set(global, name, disguise(wrapper(original), original));
  };

  const list = (...items) => items;
  const setter = (repeats) => (set) => function (callback, delay) {
    if (typeof callback !== 'function') return apply(set, this, arguments);
    // Coercing an object would call the program's valueOf once too often.
    const wait = typeof delay === 'number' || typeof delay === 'string' ? delay | 0 : 0;
    const args = apply(list, undefined, arguments);
    let handle;
    args[0] = function () {
      const wasLive = repeats ? live.has(handle) : live.delete(handle);
      try {
        return apply(callback, this, arguments);
      } finally {
        if (wasLive) changed(live.has(handle) ? wait : 0);
      }
    };
    handle = apply(set, this, args);
    live.set(handle, wait);
    changed(wait);
    return handle;
  };
  const clearer = (clear) => function (handle) {
    const result = apply(clear, this, arguments);
    if (live.delete(typeof handle === 'string' ? +handle : handle)) changed(0);
    return result;
  };

  wrap('setTimeout', setter(false));
  wrap('setInterval', setter(true));
  wrap('clearTimeout', clearer);
  wrap('clearInterval', clearer);
  return live;
}

// announceWaits tells expect, at every sign of life from a timer, for how many
// milliseconds the program may now rightly be silent, and how many timers are live.
function announceWaits(global, expect) {
  const manyTimers = 100;
  let longest = 0;
  const live = watchTimers(global, (delay) => {
    if (live.size < manyTimers) {
      longest = 0;
      live.forEach((wait) => { if (wait > longest) longest = wait; });
    }
    if (delay > longest) longest = delay;
    expect(longest, live.size);
  });
}
