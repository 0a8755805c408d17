// At depth 5 nothing is clamped, unless the harness has added a level.
const nest = (depth, then) => (depth === 0 ? then() : setTimeout(nest, 0, depth - 1, then));
nest(5, () => {
  setTimeout(() => console.log('three'), 3);
  setTimeout(() => console.log('zero'), 0);
});
