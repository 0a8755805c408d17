// nodeHost is the host for Node and its likes, which say when they are idle. It sets
// no timer, since that would join the lists of the program's own.
function nodeHost(global, config) {
  const { process, setImmediate } = global;
  const tasks = [];
  process.removeAllListeners('warning'); // about odd delays, through console.error
  if (config.prelude) supplyRequire(global);

  // One task for each turn of the loop: Node 10 runs no microtasks within a turn.
  function turn() {
    const fn = tasks.shift();
    if (tasks.length > 0) setImmediate(turn);
    fn();
  }
  const task = (fn) => { if (tasks.push(fn) === 1) setImmediate(turn); };

  // What waits in a stream's buffer is lost when an uncaught error ends the process.
  // Bun's console has no such stream, and making one would double its start.
  const pipe = !process.isBun && process.stdout._handle;
  if (pipe && pipe.setBlocking) pipe.setBlocking(true);

  return {
    write: global.console.log.bind(global.console),
    task,
    whenIdle: (job, fn) => { process.once('beforeExit', () => task(fn)); },
  };
}

// supplyRequire lets a prelude load packages from the working directory.
function supplyRequire(global) {
  const Module = typeof require === 'function' ? require('module') : global.process.getBuiltinModule('module');
  global.require = (Module.createRequire || Module.createRequireFromPath)(global.process.cwd() + '/prelude.js');
}
