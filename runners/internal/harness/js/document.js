// documentCheckpoint returns a function that takes from the window and its document
// whatever programs have added since.
function documentCheckpoint(global) {
  const { document, localStorage } = global;
  const shared = [global, document, document.documentElement];
  const handlers = ['onerror', 'onunhandledrejection', 'onrejectionhandled', 'onmessage', 'onclick'];
  const kept = shared.map((target) => handlers.map((name) => target[name]));
  const undo = [];

  for (const target of shared) {
    const add = target.addEventListener;
    target.addEventListener = (...args) => {
      undo.push(() => target.removeEventListener(...args));
      return add.apply(target, args);
    };
  }
  const { observe } = MutationObserver.prototype;
  MutationObserver.prototype.observe = function (...args) {
    if (args[0] && args[0].isConnected) undo.push(() => this.disconnect());
    return observe.apply(this, args);
  };

  return () => {
    while (undo.length > 0) undo.pop()();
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
  const { document } = global;
  const nextFrame = global.requestAnimationFrame.bind(global);
  let pressed;
  global.addEventListener('pointerdown', (event) => { pressed = pressed || event.isTrusted; }, true);

  const pathTo = (element) => {
    const parent = element.parentElement;
    return parent ? `${pathTo(parent)} > :nth-child(${[...parent.children].indexOf(element) + 1})` : ':root';
  };

  return (selector, then) => {
    const element = document.querySelector(selector);
    if (!element) return then();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`html { display: block !important } * { pointer-events: none !important }
      ${pathTo(element)} { pointer-events: auto !important; display: block !important;
        position: fixed !important; inset: 0 !important; width: 100vw !important; height: 100vh !important }`);
    document.adoptedStyleSheets = [sheet];
    pressed = false;
    // A page that has not been painted yet drops its input.
    const attempt = () => request('/click', (answer) => {
      if (answer === 'sent' && !pressed) return nextFrame(attempt);
      document.adoptedStyleSheets = [];
      then();
    });
    attempt();
  };
}
