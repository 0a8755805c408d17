// As much of a document as observers and clicks need: https://dom.spec.whatwg.org/#mutation-observers

class Node extends EventTarget {
  parentNode = null;
  registrations = [];
  attributes = new Map();

  constructor(tag, text) {
    super();
    this.tag = tag;
    this.text = text;
    nodes.push(this);
  }

  appendChild(child) {
    child.remove();
    child.parentNode = this;
    mutated(this, 'childList');
    return child;
  }

  append(child) { this.appendChild(child); }

  remove() {
    const parent = this.parentNode;
    if (!parent) return;
    // Observers of the subtree go on watching what left it, until they are next notified.
    for (let node = parent; node; node = node.parentNode) {
      for (const each of node.registrations.filter(({ options }) => options.subtree)) {
        this.registrations.push({ ...each, source: each });
        schedule(each.observer);
      }
    }
    this.parentNode = null;
    mutated(parent, 'childList');
  }

  setAttribute(name, value) {
    const old = this.attributes.has(name) ? this.attributes.get(name) : null;
    this.attributes.set(name, String(value));
    if (!(has('same-value-is-no-mutation') && old === String(value))) mutated(this, 'attributes', name, old);
  }

  removeAttribute(name) {
    const old = this.attributes.get(name);
    if (this.attributes.delete(name)) mutated(this, 'attributes', name, old);
  }

  set title(value) { this.setAttribute('title', value); }
  set className(value) { this.setAttribute('class', value); }

  set data(text) {
    mutated(this, 'characterData', null, this.text);
    this.text = text;
  }

  click() {
    if (this.clicking && !has('nested-click-runs')) return;
    const click = () => {
      this.clicking = true;
      dispatch(this, clickEvent());
      this.clicking = false;
    };
    if (has('click-is-task')) queueTask('input', click);
    else click();
  }
}

const nodes = [];
const clickEvent = () => new Event('click', { bubbles: true, cancelable: true });

function userClick(tag) {
  const target = nodes.find((node) => node.tag === tag);
  if (target) dispatch(target, clickEvent(), has('user-click-skips-checkpoints'));
}

let pendingObservers = [], notifyQueued = false;

function mutated(target, type, attributeName = null, old = null) {
  const interested = new Map();
  for (let node = target; node; node = node.parentNode) {
    for (const { observer, options } of node.registrations) {
      if (!options[type] || (node !== target && !options.subtree)) continue;
      if (type === 'attributes' && options.attributeFilter && !options.attributeFilter.includes(attributeName)) continue;
      if (!interested.has(observer)) interested.set(observer, null);
      if (options[type === 'attributes' ? 'attributeOldValue' : type + 'OldValue']) interested.set(observer, old);
    }
  }
  interested.forEach((oldValue, observer) => {
    if (has('records-keep-first') && observer.records.some((record) => record.type === type)) return;
    if (oldValue !== null && type === 'attributes' && has('old-value-is-new')) oldValue = target.attributes.get(attributeName) ?? null;
    if (has('records-coalesced')) observer.records = observer.records.filter((record) => record.type !== type);
    observer.records.push({ type, target, attributeName, oldValue });
    schedule(observer);
  });
}

function schedule(observer) {
  if (!pendingObservers.includes(observer)) pendingObservers.push(observer);
  if (notifyQueued && !has('observer-job-moves-last')) return;
  notifyQueued = true;
  remove(jobs, notifyObservers);
  if (has('observers-are-tasks')) host.task(notifyObservers);
  else enqueue(notifyObservers, has('observers-after-jobs'));
}

function notifyObservers() {
  const batch = pendingObservers;
  notifyQueued = false;
  pendingObservers = [];
  batch.forEach((observer, i) => lateIf(i > 0 ? 'job-for-each-observer' : '', () => {
    const { records } = observer;
    observer.records = [];
    observer.forget((registration) => registration.source);
    if (has('call-for-each-record')) records.forEach((record) => callBack(() => observer.callback([record], observer)));
    else if (records.length > 0) callBack(() => observer.callback(records, observer));
    if (has('own-mutations-lost')) observer.records = [];
  }));
}

class MutationObserver {
  records = [];

  constructor(callback) { this.callback = callback; }

  observe(target, given) {
    const options = { attributes: given.attributeOldValue || given.attributeFilter, characterData: given.characterDataOldValue, ...given };
    const old = target.registrations.find((registration) => registration.observer === this && !registration.source);
    if (!old) return void target.registrations.push({ observer: this, options });
    this.forget((registration) => registration.source === old);
    old.options = options;
  }

  forget(test) {
    for (const node of nodes) node.registrations = node.registrations.filter((each) => each.observer !== this || !test(each));
  }

  takeRecords() { return has('take-records-copies') ? [...this.records] : this.records.splice(0); }

  disconnect() {
    this.forget(() => true);
    if (!has('disconnect-keeps-records')) this.records = [];
  }
}

const body = new Node('body');
body.parentNode = Object.assign(new Node('#document'), {
  parentNode: Object.assign(window, { registrations: [] }),
  body, defaultView: globalThis, createElement: (tag) => new Node(tag), createTextNode: (text) => new Node('', text),
});
Object.assign(globalThis, { MutationObserver, document: body.parentNode });
