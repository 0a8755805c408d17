// servePage runs what the page's server sends from /next, and posts the records to
// /output.
function servePage(global, config) {
  const { apply } = Reflect;
  const { XMLHttpRequest, Function, document } = global;
  const { open, send } = XMLHttpRequest.prototype;
  const { addEventListener } = EventTarget.prototype;

  function request(path, then, body) {
    const exchange = new XMLHttpRequest();
    apply(addEventListener, exchange, ['load', () => then(exchange.responseText)]);
    apply(open, exchange, ['POST', path]);
    apply(send, exchange, [body]);
  }

  // One request at a time keeps the records in order.
  let unsent = '', sending = false, due = false;
  function flush() {
    due = sending;
    if (sending) return;
    sending = true;
    request('/output', () => { sending = false; if (due) flush(); }, unsent);
    unsent = '';
  }

  // A message starts at timer nesting depth zero.
  const tasks = [], { port1, port2 } = new MessageChannel();
  const post = port2.postMessage.bind(port2, 0);
  port1.onmessage = () => tasks.shift()();
  const task = (fn) => { tasks.push(fn); post(); };

  // Events about rejections come in order, so one of our own comes after all others.
  const marker = {}, reject = async () => { throw marker; };
  let afterMarker;
  apply(addEventListener, global, ['unhandledrejection', (event) => {
    if (event.reason !== marker) return;
    event.stopImmediatePropagation();
    event.preventDefault();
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
    const next = () => (job.clicks && job.clicks.length > 0 ? click(job.clicks.shift(), () => whenIdle(job, then)) : then());
    waiter = { turn: job.flushRejections ? afterRejections : task, then: next };
    poll();
  }

  function serve() {
    request('/next', (text) => {
      try {
        new Function('harness', 'load', text)(harness, load);
      } catch (error) {
        harness.record('refused ' + JSON.stringify(String(error)));
        flush();
      }
    });
  }

  // load runs the server's program as a script element.
  function load(job, type) {
    const script = Object.assign(document.createElement('script'), { type, src: '/program.js' });
    config.buffer = 0;
    apply(addEventListener, script, ['load', harness.adopt(job)]);
    document.head.append(script);
  }

  global.localStorage.clear(); // an earlier page may have had this port
  const harness = createHarness(global, {
    write(record) { if ((unsent += record + '\n').length > config.buffer) flush(); },
    task,
    whenIdle,
    enter: activity.enter,
    done() { flush(); serve(); },
    checkpoint() {
      const closePorts = activity.checkpoint(), tidyDocument = documentCheckpoint(global);
      return () => { closePorts(); tidyDocument(); };
    },
  }, config);
  serve();
}
