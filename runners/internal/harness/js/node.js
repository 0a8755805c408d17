// nodeHost is the host for Node and its likes, which say when they are idle. It sets
// no timer, since that would join the lists of the program's own.
function nodeHost(global, config) {
  const { process, setImmediate } = global;
  const tasks = createQueue();
  const once = process.once.bind(process);
  const builtin = builtinsOf(process);
  process.removeAllListeners('warning'); // about odd delays, through console.error
  if (config.prelude) supplyRequire(global, builtin);

  // One task for each turn of the loop: Node 10 runs no microtasks within a turn.
  function turn() {
    const fn = tasks.shift();
    if (tasks.size > 0) setImmediate(turn);
    fn();
  }
  const task = (fn) => {
    tasks.push(fn);
    if (tasks.size === 1) setImmediate(turn);
  };

  // What waits in a stream's buffer is lost when an uncaught error ends the process.
  // Bun's console has no such stream, and making one would double its start.
  const pipe = !process.isBun && process.stdout._handle;
  const blocks = pipe && pipe.setBlocking;
  if (blocks) pipe.setBlocking(true);
  // Node's streams call builtins that a program may have patched.
  const writeSync = blocks && builtin && !global.Deno && builtin('fs').writeSync;

  return {
    write: writeSync ? (record) => { writeSync(1, record + '\n'); } : global.console.log.bind(global.console),
    task,
    whenIdle: (job, fn) => { once('beforeExit', () => task(fn)); },
    builtin,
  };
}

// isNodeLike reports whether the engine has what nodeHost needs.
function isNodeLike({ process, setImmediate }) {
  return !!(setImmediate && process && process.stdout && process.once && process.removeAllListeners);
}

// builtinsOf returns a function that loads one of Node's modules, or undefined if there is
// no way to. The program may have declared a require of its own, so that comes last.
function builtinsOf(process) {
  const { getBuiltinModule, mainModule } = process;
  if (getBuiltinModule) return getBuiltinModule;
  const load = mainModule ? mainModule.require.bind(mainModule) : typeof require === 'function' && require;
  if (!load) return undefined;
  return (name) => {
    try {
      return load(name);
    } catch (absent) {
      return undefined;
    }
  };
}

// supplyRequire lets a prelude load packages from the working directory.
function supplyRequire(global, builtin) {
  const Module = builtin && builtin('module');
  if (Module) global.require = (Module.createRequire || Module.createRequireFromPath)(global.process.cwd() + '/prelude.js');
}
