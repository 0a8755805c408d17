'use strict';

const [catalogue, topic, difficulty, count, groups, view] =
  ['catalogue', 'topic', 'difficulty', 'count', 'groups', 'puzzle'].map(id => document.getElementById(id));
const siteTitle = document.title;

// Progress is a convenience, so a browser that refuses storage just forgets it.
const solved = new Set();
try {
  JSON.parse(localStorage.getItem('loopcheck-solved') ?? '[]').forEach(name => solved.add(name));
} catch {}

function markSolved(name) {
  solved.add(name);
  try {
    localStorage.setItem('loopcheck-solved', JSON.stringify([...solved]));
  } catch {}
}

const linkTo = puzzle => `#${encodeURIComponent(puzzle.name)}`;
const same = (a, b) => a.length === b.length && a.every((line, i) => line === b[i]);
const lineList = lines => element('ol', { className: 'lines' }, ...lines.map(line => element('li', {}, line)));

function chosen() {
  return corpus.puzzles.filter(puzzle => (!topic.value || puzzle.topics.includes(topic.value))
    && (!difficulty.value || puzzle.difficulty === difficulty.value));
}

function showCatalogue() {
  const puzzles = chosen(), lists = new Map();
  count.textContent = `${puzzles.length} shown, ${puzzles.filter(puzzle => solved.has(puzzle.name)).length} solved`;
  for (const puzzle of puzzles) {
    const heading = puzzle.course ? 'The course' : topic.value || puzzle.topics[0];
    if (!lists.has(heading)) lists.set(heading, element('ul'));
    lists.get(heading).append(element('li', {}, element('a', { href: linkTo(puzzle) },
      element('span', {}, puzzle.course ? `${puzzle.course}. ${puzzle.title}` : puzzle.title),
      solved.has(puzzle.name) && element('small', { className: 'solved' }, 'solved'),
      element('small', {}, puzzle.difficulty))));
  }
  groups.replaceChildren(...[...lists].map(([heading, list]) => element('section', {}, element('h2', {}, heading), list)));
}

// answerBoard lets the reader move lines between the choices and the answer, by tapping them.
function answerBoard(choices, changed) {
  const picked = [];
  const pool = element('div', { className: 'choices' }), answer = element('ol', { className: 'answer' });
  const chip = (index, move) => element('button', {
    onclick() {
      move();
      draw();
      changed();
      (pool.firstChild ?? document.getElementById('check')).focus({ preventScroll: true });
    },
  }, choices[index]);
  function draw() {
    pool.replaceChildren(...[...choices.keys()].filter(i => !picked.includes(i)).map(i => chip(i, () => picked.push(i))));
    answer.replaceChildren(...picked.map((i, place) => element('li', {}, chip(i, () => picked.splice(place, 1)))));
  }
  draw();
  return { pool, answer, lines: () => picked.map(i => choices[i]) };
}

function solution(puzzle) {
  const output = (heading, lines) => panel(heading, lineList(lines));
  const run = element('div');
  stepper(run, puzzle.run);
  return [
    element('p', { className: 'explanation' }, puzzle.explanation),
    element('p', {}, 'Rule: ', element('a', { href: puzzle.link }, puzzle.statement)),
    element('div', { className: 'outputs' },
      ...puzzle.legal.map((lines, i) => output(i ? 'Also legal' : 'Legal', lines)), output('Tempting, but wrong', puzzle.tempting)),
    element('h2', {}, 'Step through it'), run,
  ];
}

function showPuzzle(puzzle) {
  const verdict = element('p', { id: 'verdict', role: 'status' }), revealed = element('div', { id: 'solution' });
  const say = (text, className = '') => Object.assign(verdict, { textContent: text, className });
  const board = answerBoard(puzzle.choices, () => say(''));
  const reveal = () => revealed.replaceChildren(...solution(puzzle));
  function check() {
    const lines = board.lines();
    if (puzzle.legal.some(legal => same(legal, lines))) {
      say(puzzle.legal.length > 1 ? `Right. That is one of ${puzzle.legal.length} legal orders.` : 'Right.', 'verdict right');
      markSolved(puzzle.name);
      return reveal();
    }
    const agreed = Math.max(...puzzle.legal.map(legal => [...lines, null].findIndex((line, i) => line !== legal[i])));
    say(same(lines, puzzle.tempting) ? 'That is the tempting answer, but no.'
      : agreed === lines.length ? 'More is printed than that.' : `Line ${agreed + 1} is not right.`, 'verdict wrong');
  }
  const list = chosen().includes(puzzle) ? chosen() : corpus.puzzles, place = list.indexOf(puzzle);
  const neighbour = (other, label) => other && element('a', { href: linkTo(other) }, label);
  view.replaceChildren(
    element('h1', {}, puzzle.title),
    element('div', { className: 'bar facts' },
      element('span', {}, [puzzle.topics.join(', '), puzzle.difficulty, `runs on ${puzzle.hosts.join(' and ')}`].join(' · ')),
      neighbour(list[place - 1], '← Previous'), neighbour(list[place + 1], 'Next →')),
    element('div', { className: 'question' }, panel('Program', listing(puzzle.source)),
      panel('Tap the lines in the order that they are printed. Leave out any that are not.', element('div', { className: 'board' },
        board.pool, board.answer,
        element('div', { className: 'bar' },
          element('button', { id: 'check', className: 'primary', onclick: check }, 'Check'),
          element('button', { id: 'reveal', onclick: reveal }, 'Show the answer')),
        verdict))),
    revealed);
}

let catalogueScroll = 0;
function route() {
  const puzzle = corpus.puzzles.find(candidate => linkTo(candidate) === location.hash);
  if (!catalogue.hidden) catalogueScroll = scrollY;
  catalogue.hidden = Boolean(puzzle);
  view.hidden = !puzzle;
  document.title = puzzle ? `${puzzle.title} · loopcheck` : siteTitle;
  if (puzzle) {
    showPuzzle(puzzle);
  } else {
    view.replaceChildren();
    showCatalogue();
  }
  scrollTo(0, puzzle ? 0 : catalogueScroll);
}

topic.append(...corpus.topics.map(name => element('option', {}, name)));
difficulty.append(...corpus.difficulties.map(name => element('option', {}, name)));
topic.onchange = difficulty.onchange = showCatalogue;
history.scrollRestoration = 'manual';
addEventListener('hashchange', route);
route();
