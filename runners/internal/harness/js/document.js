// documentCheckpoint returns a function that takes from the window and its document
// whatever programs have added since.
function documentCheckpoint(global) {
  const { document, localStorage } = global;
  const shared = [global, document, document.documentElement];
  const handlers = ['onerror', 'onunhandledrejection', 'onrejectionhandled', 'onmessage', 'onclick'];
  const kept = shared.map((target) => handlers.map((name) => target[name]));
  const { apply } = Reflect;
  const undo = createQueue();

  for (const target of shared) {
    const add = target.addEventListener;
    target.addEventListener = (...args) => {
      undo.push(() => apply(target.removeEventListener, target, args));
      return apply(add, target, args);
    };
  }
  const { observe } = MutationObserver.prototype;
  MutationObserver.prototype.observe = function (...args) {
    if (args[0] && args[0].isConnected) undo.push(() => this.disconnect());
    return apply(observe, this, args);
  };

  return () => {
    while (undo.size > 0) undo.shift()();
    shared.forEach((target, i) => handlers.forEach((name, j) => {
      if (target[name] !== kept[i][j]) target[name] = kept[i][j];
    }));
    document.body = document.createElement('body');
    if (localStorage.length > 0) localStorage.clear();
  };
}

// clicker returns a function that has the server click an element, and then calls
// back. A style sheet, which no observer sees, puts that element alone under the mouse.
function clicker(global, request) {
  const { apply } = Reflect;
  const { document, CSSStyleSheet } = global;
  const find = document.querySelector.bind(document);
  const parentOf = getterOf(Node, 'parentElement'), previousOf = getterOf(Element, 'previousElementSibling');
  const { replaceSync } = CSSStyleSheet.prototype;
  const nextFrame = global.requestAnimationFrame.bind(global);
  let pressed;
  global.addEventListener('pointerdown', (event) => { pressed = pressed || event.isTrusted; }, true);

  const pathTo = (element) => {
    const parent = parentOf(element);
    let position = 1;
    for (let other = previousOf(element); other; other = previousOf(other)) position++;
    return parent ? `${pathTo(parent)} > :nth-child(${position})` : ':root';
  };

  return (selector, then) => {
    const element = find(selector);
    if (!element) return then();
    const sheet = new CSSStyleSheet();
    apply(replaceSync, sheet, [`html { display: block !important } * { pointer-events: none !important }
      ${pathTo(element)} { pointer-events: auto !important; display: block !important;
        position: fixed !important; inset: 0 !important; width: 100vw !important; height: 100vh !important }`]);
    document.adoptedStyleSheets[0] = sheet;
    pressed = false;
    // A page that has not been painted yet drops its input.
    const attempt = () => request('/click', (answer) => {
      if (answer === 'sent' && !pressed) return nextFrame(attempt);
      document.adoptedStyleSheets.length = 0;
      then();
    });
    attempt();
  };
}
