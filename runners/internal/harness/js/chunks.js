// createChunkHarness is createHarness for many programs in one realm. Its host may also have:
//   main(program)            calls a program as the engine would call its entry
//   checkpoint()             returns a function that undoes what programs left behind
//   evaluate(text, harness)  runs a command, with the harness in scope
function createChunkHarness(global, host, config) {
  const { apply, ownKeys, getOwnPropertyDescriptor, defineProperty, deleteProperty } = Reflect;
  const { keys } = Object;
  const main = host.main || ((program) => apply(program, global, []));
  const patchable = [Object, Array, Function, Promise];
  const harness = createHarness(global, host, config);
  const { begin, enter, settle, finish, drain } = harness;
  let restore;

  // snapshot returns a function that deletes the keys that list finds to be new, and
  // restores the named properties.
  function snapshot(object, list, names) {
    const known = unpatchable(new Set(list(object)));
    const saved = names.map((name) => getOwnPropertyDescriptor(object, name)).map((each) => each && Object.setPrototypeOf(each, null));
    return () => {
      const now = list(object);
      for (let i = 0; i < now.length; i++) if (!known.has(now[i])) deleteProperty(object, now[i]);
      for (let i = 0; i < names.length; i++) if (saved[i]) defineProperty(object, names[i], saved[i]);
    };
  }

  function checkpoint() {
    const globals = ['Promise', 'queueMicrotask', 'setTimeout', 'setInterval', 'clearTimeout', 'clearInterval',
      'setImmediate', 'requestAnimationFrame', 'fetch'];
    const tidy = host.checkpoint();
    const classes = patchable.concat(global.Promise || []);
    const unpatch = classes.concat(classes.map((each) => each.prototype))
      .map((object) => snapshot(object, ownKeys, ownKeys(object)))
      .concat(snapshot(global, keys, globals));
    return (job) => {
      if (job.patches) for (let i = 0; i < unpatch.length; i++) unpatch[i]();
      if (job.untidy) tidy();
    };
  }

  // run runs the programs that a bundle defines.
  function run(jobs, together, bundle) {
    const programs = [];
    bundle((id, enclose) => { programs[id] = enclose; });
    const start = (index, alone) => {
      const { console, silence } = begin(index);
      if (alone) enter(jobs[index], silence);
      main(programs[jobs[index].id](console, console.log));
    };
    restore = restore || (host.done ? checkpoint() : () => {});

    // Programs that shared a fake clock would drain each other's timers.
    if (!host.done || (together && !drain)) {
      const all = { untidy: true };
      enter(all, null);
      jobs.forEach((_, index) => host.task(() => start(index, false)));
      host.task(() => settle(all, () => { restore(all); finish(); }));
      return;
    }
    const step = (index) => {
      if (index === jobs.length) return finish();
      try {
        start(index, true);
      } finally {
        settle(jobs[index], () => { restore(jobs[index]); step(index + 1); });
      }
    };
    host.task(() => step(0));
  }

  harness.run = run;
  harness.evaluate = (command) => host.evaluate(command, harness);
  return harness;
}
