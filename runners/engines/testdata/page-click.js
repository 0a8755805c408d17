// loopcheck: click #inner
// loopcheck: click #outer
const outer = document.body.appendChild(document.createElement('div'));
const inner = outer.appendChild(document.createElement('span'));
outer.id = 'outer';
inner.id = 'inner';
const listener = (event) => {
  console.log(event.currentTarget.id, event.target.id, event.isTrusted);
  queueMicrotask(() => console.log('job'));
};
inner.addEventListener('click', listener);
outer.addEventListener('click', listener);
inner.addEventListener('click', () => setTimeout(() => console.log('timer'), 20));
setTimeout(() => console.log('before'), 20);
