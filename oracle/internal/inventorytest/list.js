/* exported listKeys */

/**
 * Prints a line of an inventory for each object. A line has the keys of the object and
 * of its prototypes, up to the first one that has a line of its own.
 * @param {Record<string, object>} objects
 */
function listKeys(objects) {
  const listed = new Set(Object.values(objects));
  for (const [name, object] of Object.entries(objects)) {
    const keys = [];
    let owner = object;
    while (owner && (owner === object || !listed.has(owner))) {
      for (const key of Reflect.ownKeys(owner)) keys.push(entry(owner, key));
      owner = Object.getPrototypeOf(owner);
    }
    console.log(name + ': ' + keys.join(' '));
  }

  /**
   * @param {object} owner
   * @param {string | symbol} key
   * @returns {string} nothing for a key that no program can name, or for an index
   */
  function entry(owner, key) {
    if (typeof key === 'symbol') {
      const name = String(key.description).replace('Symbol.', '');
      return Reflect.get(Symbol, name) === key ? '@' + name : '';
    }
    if (!/^[A-Za-z_$][\w$]*$/.test(key)) return '';
    return owner === globalThis ? key + mark(key) : key;
  }

  /**
   * @param {string} key a global
   * @returns {string}
   */
  function mark(key) {
    const before = Object.getOwnPropertyDescriptor(globalThis, key);
    if (!before || before.writable) return '';
    if (!before.configurable) return '!';
    if (!before.set || key.startsWith('on')) return '=';
    const old = Reflect.get(globalThis, key);
    const value = {};
    Reflect.set(globalThis, key, value);
    const after = Object.getOwnPropertyDescriptor(globalThis, key);
    Object.defineProperty(globalThis, key, before);
    if (after?.value === value) return '';
    Reflect.set(globalThis, key, old);
    return '=';
  }
}
