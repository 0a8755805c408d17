/* exported announceSleeps */
/* global disguise */

/**
 * Tells expect the delay of each wait that does not go through the global setTimeout
 * or setInterval. The wrappers pass everything on, and add no job or task.
 * @param {Record<string, any>} global
 * @param {((name: string) => any) | undefined} builtin loads one of Node's modules
 * @param {(timers: object, changed: (delay: number) => void) => void} watch wraps an object's timer functions
 * @param {(delay: number) => void} expect
 */
function announceSleeps(global, builtin, watch, expect) {
  const { apply, defineProperty, getPrototypeOf } = Reflect;

  /** @param {unknown} delay */
  function announce(delay) {
    // Coercing an object would call the program's valueOf once too often.
    if (typeof delay === 'number' || typeof delay === 'string') expect(+delay | 0);
  }

  /**
   * @param {(...args: any[]) => any} original
   * @param {(args: any[], result: any) => void} called
   */
  function observed(original, called) {
    const { method } = {
      /** @param {any[]} args */
      method(...args) {
        const result = apply(original, this, args);
        called(args, result);
        return result;
      },
    };
    return method;
  }

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(args: any[], result: any) => void} called
   */
  function observe(owner, name, called) {
    const original = owner && owner[name];
    if (typeof original === 'function') defineProperty(owner, name, { value: disguise(observed(original, called), original) });
  }

  observe(global.AbortSignal, 'timeout', (args) => announce(args[0]));
  observe(global.scheduler, 'postTask', (args) => announce(args[1] && args[1].delay));
  if (!builtin) return;

  try {
    watch(builtin('timers'), expect);
    const promises = builtin('timers/promises');
    observe(promises, 'setTimeout', (args) => announce(args[0]));
    observe(promises, 'setInterval', (args, ticks) => {
      const next = { __proto__: null, value: observed(ticks.next, () => announce(args[0])), writable: true, configurable: true };
      defineProperty(ticks, 'next', next);
    });
    observe(promises.scheduler && getPrototypeOf(promises.scheduler), 'wait', (args) => announce(args[0]));
    // A module's imports were bound before it began.
    builtin('module').syncBuiltinESMExports();
  } catch {
    // An engine may lack the later of these, as Deno does the last. Script.Waits covers them.
  }
}
