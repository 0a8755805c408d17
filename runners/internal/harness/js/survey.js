/* exported surveyBuiltins */

/**
 * Notes the globals and their methods, and returns a function that names those
 * which have since been replaced, added or removed.
 * @param {Record<string, unknown>} global
 * @returns {() => string[]}
 */
function surveyBuiltins(global) {
  const { getOwnPropertyNames, getOwnPropertyDescriptor, is } = Object;
  // Reading an accessor can load a module or open a file, so only these are read.
  const read = ['process', 'performance', 'navigator', 'fetch', 'Response', 'MessageChannel', 'MessagePort',
    'AbortController', 'AbortSignal', 'Event', 'EventTarget', 'CustomEvent', 'structuredClone'];
  const unread = {};

  /** @returns {Map<string, unknown>} */
  function globals() {
    const found = new Map();
    for (const name of getOwnPropertyNames(global)) {
      const property = getOwnPropertyDescriptor(global, name) || {};
      found.set(name, 'value' in property || read.includes(name) ? global[name] : unread);
    }
    return found;
  }

  /**
   * @param {object} owner
   * @returns {Map<string, unknown>}
   */
  function methods(owner) {
    const found = new Map();
    for (const name of getOwnPropertyNames(owner)) {
      const property = getOwnPropertyDescriptor(owner, name) || {};
      if (typeof property.value === 'function') found.set(name, property.value);
      else if (property.get) found.set(name, unread);
    }
    return found;
  }

  /** @type {(() => string[])[]} */
  const comparisons = [];

  /**
   * @param {string} prefix
   * @param {() => Map<string, unknown>} list
   */
  function watch(prefix, list) {
    const before = list();
    comparisons.push(() => {
      const after = list();
      return Array.from(new Set([...before.keys(), ...after.keys()]))
        .filter((name) => before.get(name) !== unread && !is(before.get(name), after.get(name)))
        .map((name) => prefix + name);
    });
  }

  globals().forEach((value, name) => {
    if (value === global || Object(value) !== value) return;
    const owner = /** @type {{ prototype?: object }} */ (value);
    watch(name + '.', () => methods(owner));
    const prototype = typeof owner === 'function' && (getOwnPropertyDescriptor(owner, 'prototype') || {}).value;
    if (prototype) watch(name + '.prototype.', () => methods(prototype));
  });
  watch('', globals);
  return () => comparisons.reduce((names, compare) => names.concat(compare()), /** @type {string[]} */ ([]));
}
