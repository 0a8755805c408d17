/* exported disguise */

/**
 * Gives a wrapper the name, length and symbols of the function that it stands for.
 * Node's util.promisify looks for a symbol on setTimeout.
 * @template {object} T
 * @param {T} wrapper
 * @param {object} original
 * @returns {T}
 */
function disguise(wrapper, original) {
  for (const key of ['name', 'length', ...Object.getOwnPropertySymbols(original)]) {
    const property = Object.getOwnPropertyDescriptor(original, key);
    if (property) Reflect.defineProperty(wrapper, key, property);
  }
  return wrapper;
}
