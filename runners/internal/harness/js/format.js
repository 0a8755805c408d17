// formatter returns format, which gives the printed form of console.log's arguments,
// and notePolyfill, to call after a prelude. It takes what it needs now, before
// anything can be patched.
function formatter(global) {
  const { apply, getOwnPropertyDescriptor } = Reflect;
  const { keys, is } = Object;
  const { isArray } = Array;
  const { isPrototypeOf, hasOwnProperty } = Object.prototype;
  const toText = String;
  const promises = Promise.prototype, errors = Error.prototype, maps = Map.prototype, sets = Set.prototype;
  const eachOfMap = maps.forEach, eachOfSet = sets.forEach;
  const domExceptions = global.DOMException && global.DOMException.prototype;
  let polyfilled;
  const maxLevel = 4;
  // Each engine words the messages of these in its own way.
  const nameOnly = {
    __proto__: null, TypeError: true, RangeError: true, ReferenceError: true, SyntaxError: true,
    AggregateError: true, AbortError: true, TimeoutError: true, InvalidStateError: true,
  };

  const inherits = (value, prototype) => !!prototype && apply(isPrototypeOf, prototype, [value]);

  function showError(error) {
    const name = toText(error.name);
    if (nameOnly[name] || inherits(error, domExceptions)) return name;
    const message = toText(error.message);
    return message === '' ? name : name + ': ' + message;
  }

  function showCollection(value, level) {
    let items = '';
    const add = (item) => { items += (items === '' ? ' ' : ', ') + item; };
    const between = (open, close) => open + items + (items === '' ? '' : ' ') + close;
    if (isArray(value)) {
      for (let i = 0; i < value.length; i++) add(show(value[i], level));
      return between('[', ']');
    }
    if (inherits(value, maps)) {
      apply(eachOfMap, value, [(item, key) => add(show(key, level) + ' => ' + show(item, level))]);
      return between('Map {', '}');
    }
    if (inherits(value, sets)) {
      apply(eachOfSet, value, [(item) => add(show(item, level))]);
      return between('Set {', '}');
    }
    const names = keys(value);
    for (let i = 0; i < names.length; i++) {
      const property = getOwnPropertyDescriptor(value, names[i]);
      add(names[i] + ': ' + (apply(hasOwnProperty, property, ['value']) ? show(property.value, level) : '[Getter]'));
    }
    return between('{', '}');
  }

  function show(value, level) {
    if (typeof value === 'string') return level === 1 ? value : "'" + value + "'";
    if (typeof value === 'function') return '[Function]';
    if (typeof value !== 'object' || value === null) return is(value, -0) ? '-0' : toText(value);
    if (inherits(value, promises) || inherits(value, polyfilled)) return '[Promise]';
    if (inherits(value, errors)) return showError(value);
    if (level > maxLevel) return isArray(value) ? '[Array]' : '[Object]';
    return showCollection(value, level + 1);
  }

  function format() {
    let text = '';
    for (let i = 0; i < arguments.length; i++) text += (i === 0 ? '' : ' ') + show(arguments[i], 1);
    return text;
  }

  return { format, notePolyfill() { polyfilled = global.Promise && global.Promise.prototype; } };
}
