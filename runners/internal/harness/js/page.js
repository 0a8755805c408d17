// servePage posts records to the page's server, and runs the commands that it sends.
function servePage(global, config) {
  const { apply } = Reflect;
  const { XMLHttpRequest, Function, document } = global;
  const { stringify } = JSON;
  const { open, send } = XMLHttpRequest.prototype;
  const { addEventListener } = EventTarget.prototype;
  const { stopImmediatePropagation, preventDefault } = Event.prototype;
  const textOf = getterOf(XMLHttpRequest, 'responseText'), reasonOf = getterOf(PromiseRejectionEvent, 'reason');

  function request(path, then, body) {
    const exchange = new XMLHttpRequest();
    apply(addEventListener, exchange, ['load', () => then(textOf(exchange))]);
    apply(open, exchange, ['POST', path]);
    apply(send, exchange, [body]);
  }

  // One request at a time keeps the records in order. The last of a command goes to
  // /next, which answers with another command.
  let unsent = '', sending = false, due = null;
  function flush(path) {
    if (due !== '/next') due = path;
    if (sending) return;
    sending = true;
    request(due, (command) => {
      sending = false;
      if (command) obey(command);
      else if (due) flush(due);
    }, unsent);
    unsent = '';
    due = null;
  }

  // A message starts at timer nesting depth zero.
  const tasks = createQueue(), { port1, port2 } = new MessageChannel();
  const post = port2.postMessage.bind(port2, 0);
  port1.onmessage = () => tasks.shift()();
  const task = (fn) => { tasks.push(fn); post(); };

  // Events about rejections come in order, so one of our own comes after all others.
  const marker = {}, reject = async () => { throw marker; };
  let afterMarker;
  apply(addEventListener, global, ['unhandledrejection', (event) => {
    if (reasonOf(event) !== marker) return;
    apply(stopImmediatePropagation, event, []);
    apply(preventDefault, event, []);
    task(afterMarker);
  }, true]);
  const afterRejections = (fn) => task(() => { afterMarker = fn; reject(); });

  // The page is idle when nothing is pending, and nothing has happened for a turn.
  let waiter = null, stirred = false, polling = false;
  const activity = watchActivity(global, request, () => { stirred = true; poll(); });
  function poll() {
    if (polling || !waiter || activity.busy()) return;
    polling = true;
    stirred = false;
    waiter.turn(() => {
      polling = false;
      if (stirred || activity.busy()) return poll();
      const { then } = waiter;
      waiter = null;
      then();
    });
  }

  const click = clicker(global, request);
  function whenIdle(job, then) {
    const next = () => {
      const made = job.clicksMade || 0;
      if (!job.clicks || made === job.clicks.length) return then();
      job.clicksMade = made + 1;
      click(job.clicks[made], () => whenIdle(job, then));
    };
    waiter = { turn: job.flushRejections ? afterRejections : task, then: next };
    poll();
  }

  function obey(command) {
    try {
      new Function('harness', 'load', command)(harness, load);
    } catch (error) {
      harness.record('refused ' + stringify(String(error)));
      flush('/output');
    }
  }

  // load runs the server's program as a script element.
  function load(job, type) {
    const script = Object.assign(document.createElement('script'), { type, src: '/program.js' });
    Object.setPrototypeOf(job, null);
    config.buffer = 0;
    const settle = harness.adopt(job);
    if (job.beforeLoad) apply(addEventListener, global, ['load', (event) => { if (event.isTrusted) settle(); }]);
    apply(addEventListener, script, ['load', job.beforeLoad ? () => request('/loaded', () => {}) : settle]);
    document.head.append(script);
  }

  global.localStorage.clear(); // an earlier page may have had this port
  const harness = createChunkHarness(global, {
    write(record) { if ((unsent += record + '\n').length > config.buffer) flush('/output'); },
    task,
    whenIdle,
    enter: activity.enter,
    done() { flush('/next'); },
    checkpoint() {
      const closePorts = activity.checkpoint(), tidyDocument = documentCheckpoint(global);
      return () => { closePorts(); tidyDocument(); };
    },
  }, config);
  // The server reads no records before it has sent a command.
  request('/next', obey);
}

// getterOf returns a function that reads an attribute of the interface, past any patch.
function getterOf(Interface, name) {
  const { apply } = Reflect;
  const { get } = Object.getOwnPropertyDescriptor(Interface.prototype, name);
  return (object) => apply(get, object, []);
}
