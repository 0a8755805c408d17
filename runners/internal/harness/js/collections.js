/* exported unpatchable, createQueue */

// Collections that go on working whatever a program does to the builtins.

/**
 * Gives a Map or Set its own copy of its methods.
 * @template {object} T
 * @param {T} collection
 * @returns {T}
 */
function unpatchable(collection) {
  const prototype = Object.getPrototypeOf(collection);
  for (const name of ['add', 'get', 'set', 'has', 'delete', 'forEach', 'size']) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (member) Object.defineProperty(collection, name, member);
  }
  return collection;
}

/**
 * Returns an empty queue of functions.
 * @returns {{ size: number, push(fn: () => void): void, shift(): () => void }}
 */
function createQueue() {
  /** @type {Record<number, () => void>} */
  const items = /** @type {{}} */ ({ __proto__: null });
  let first = 0;
  return {
    size: 0,
    push(fn) {
      items[first + this.size] = fn;
      this.size++;
    },
    shift() {
      const fn = items[first];
      delete items[first];
      this.size--;
      first = this.size === 0 ? 0 : first + 1;
      return fn;
    },
  };
}
