'use strict';

// element makes an element. Strings become text nodes, so nothing is ever read as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(child => child || child === ''));
  return made;
}

function panel(heading, content, className = '') {
  return element('section', { className: `panel ${className}` }, element('h2', {}, heading), content);
}

// listing returns highlighted source, as a list with one item for each line.
function listing(source) {
  const tokens = new RegExp([
    /(?<comment>\/\/.*|\/\*[^]*?\*\/)/,
    /(?<string>'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[^]|[^`\\])*`)/,
    /(?<number>\d[\w.]*)/,
    /(?<keyword>(?:async|await|break|case|catch|class|const|continue|default|delete|do|else|extends|false|finally|for|function|if|import|in|instanceof|let|new|null|of|return|static|super|switch|this|throw|true|try|typeof|undefined|var|void|while|yield)(?![\w$]))/,
    /\.\.\.|\.?[\w$]+|[^]/,
  ].map(part => part.source).join('|'), 'g');
  const list = element('ol', { className: 'listing' }, element('li'));
  let plain = '';
  const add = (text, kind) => text.split('\n').forEach((part, i) => {
    if (i > 0) list.append(element('li'));
    if (part) list.lastChild.append(kind ? element('span', { className: kind }, part) : part);
  });
  for (const { 0: text, groups } of source.trimEnd().matchAll(tokens)) {
    const kind = Object.keys(groups).find(name => groups[name]);
    if (kind) {
      add(plain);
      add(text, kind);
    }
    plain = kind ? '' : plain + text;
  }
  add(plain);
  return list;
}

// stepper shows a run in root, and obeys the keyboard for as long as it is there.
function stepper(root, run) {
  const shownLines = 100, pace = 1100;
  const { steps, parting } = run, last = steps.length - 1;
  let at = 0, playing = 0;

  const button = (className, label, title, onclick) => element('button', { className, title, onclick, type: 'button' }, label);
  const back = button('back', 'Back', 'Left arrow', () => jump(at - 1));
  const forward = button('forward primary', 'Forward', 'Right arrow', () => jump(at + 1));
  const play = button('play', 'Play', 'Space', toggle);
  const slider = element('input', { type: 'range', max: last, ariaLabel: 'Step', oninput: () => jump(slider.valueAsNumber) });
  const counter = element('span', { className: 'counter' });
  const why = element('div', { className: 'why', ariaLive: 'polite' });
  const source = listing(run.source);
  const columns = run.headings.map(() => element('ul'));
  const output = element('ol', { className: 'lines output' }), observed = element('ol', { className: 'lines observed' });

  const view = element('div', { className: 'stepper' },
    element('div', { className: 'controls' }, back, play, forward, slider, counter,
      parting && button('fault', 'Go to the fault', 'F', () => jump(parting.step))),
    why,
    element('div', { className: 'program' }, panel('Program', source, 'source'),
      panel(parting ? 'Legal output' : 'Output', output), parting && panel('The engine printed', observed)),
    element('div', { className: 'columns' }, ...columns.map((list, i) => panel(run.headings[i], list))),
    element('p', { className: 'keys' }, `Host: ${run.host}. Keys: ← and → step, Space plays, Home and End jump.`));
  root.replaceChildren(view);

  // reveal scrolls a list alone, where scrollIntoView would move the page too.
  function reveal(list, item) {
    const top = item.offsetTop - list.scrollTop;
    if (top < 0 || top + item.offsetHeight > list.clientHeight) list.scrollTop = item.offsetTop - list.clientHeight / 2;
  }

  function showLines(list, lines, end, classOf) {
    const start = Math.max(0, end - shownLines);
    list.start = start + 1;
    list.replaceChildren(...lines.slice(start, end).map((line, i) => element('li', { className: classOf(start + i) }, line)));
    list.scrollTop = list.scrollHeight;
  }

  function showColumn(list, { entries = [], more }, before) {
    const old = [...before?.entries ?? []];
    list.replaceChildren(...entries.map(index => {
      const { name, detail } = run.entries[index], kept = old.indexOf(index);
      if (kept >= 0) old.splice(kept, 1);
      return element('li', { className: kept < 0 ? 'fresh' : '' }, name, detail && element('small', {}, detail));
    }));
    if (more) list.append(element('li', { className: 'more' }, `and ${more} more`));
  }

  function show(index) {
    at = Math.max(0, Math.min(last, index));
    const step = steps[at], before = steps[at - 1], parted = parting && at >= parting.step;
    slider.value = at;
    back.ariaDisabled = at === 0;
    forward.ariaDisabled = at === last;
    counter.textContent = `Step ${at + 1} of ${last + 1} · ${step.now} ms`;
    why.replaceChildren(element('p', {}, step.why));
    if (step.choice) why.append(element('p', { className: 'choice' }, step.choice));
    if (parting?.step === at) why.append(element('p', { className: 'parting' }, parting.summary));

    source.querySelector('.current')?.classList.remove('current');
    const line = source.children[step.line - 1];
    if (line) {
      line.classList.add('current');
      reveal(source, line);
    }
    columns.forEach((list, i) => showColumn(list, step.columns[i], before?.columns[i]));
    showLines(output, run.lines, step.printed, i => (i >= before?.printed ? 'fresh' : ''));
    if (parting) {
      const end = at === last ? Math.max(step.printed, parting.legal + shownLines / 2) : step.printed;
      showLines(observed, parting.observed, Math.min(end, parting.observed.length), i => (i === parting.legal ? 'wrong' : ''));
      if (parted && parting.observed.length === parting.legal) observed.append(element('li', { className: 'wrong more' }, 'nothing more'));
    }
  }

  function pause() {
    clearInterval(playing);
    playing = 0;
    play.textContent = 'Play';
  }

  function jump(index) {
    pause();
    show(index);
  }

  function toggle() {
    if (playing) return pause();
    play.textContent = 'Pause';
    const advance = () => {
      show(at === last ? 0 : at + 1);
      if (at === last || at === parting?.step || !view.isConnected) pause();
    };
    playing = setInterval(advance, pace);
    advance();
  }

  const keys = {
    ArrowLeft: () => jump(at - 1), ArrowRight: () => jump(at + 1), Home: () => jump(0), End: () => jump(last), ' ': toggle,
    f: parting && (() => jump(parting.step)),
  };
  document.addEventListener('keydown', function obey(event) {
    if (!view.isConnected) return document.removeEventListener('keydown', obey);
    const taken = event.target.matches('textarea, select, input:not([type=range])') || (event.key === ' ' && event.target.matches('button, summary'));
    if (taken || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
  show(0);
}
