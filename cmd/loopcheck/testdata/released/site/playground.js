'use strict';

const [source, host, start, report, view] = ['source', 'host', 'explain', 'status', 'run'].map(id => document.getElementById(id));
let worker, busy = false;

function say(text, kind = '') {
  report.textContent = text;
  report.className = kind;
}

function setBusy(now) {
  busy = now;
  start.textContent = busy ? 'Stop' : 'Explain';
}

function discardWorker() {
  worker?.terminate();
  worker = undefined;
}

function receive({ run, ambiguous, error, broken }) {
  setBusy(false);
  if (broken) discardWorker();
  if (error) say(error, 'verdict wrong');
  else say(ambiguous ? 'More than one order is legal, and this is the likeliest.' : '');
  if (!run) return;
  stepper(view, run);
  view.focus();
}

function explain() {
  if (busy) {
    discardWorker();
    setBusy(false);
    return say('Stopped.');
  }
  view.replaceChildren();
  if (location.protocol === 'file:') {
    return receive({ error: 'A browser starts no worker for a page opened as a file. Serve this folder, as "loopcheck corpus site --serve" does.' });
  }
  worker ??= Object.assign(new Worker('worker.js'), {
    onmessage: event => receive(event.data),
    onerror: event => receive({ broken: true, error: `The oracle stopped. ${event.message ?? ''}` }),
  });
  setBusy(true);
  say('Running…');
  worker.postMessage({ source: source.value, host: host.value });
}

start.onclick = explain;
source.onkeydown = event => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) explain();
};
