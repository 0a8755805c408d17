// This is apart from node.js because Bun takes any file that names module for CommonJS.

// nodeChunkHost is nodeHost for a process that runs many programs. An uncaught error
// silences the program that it would have ended. Among programs that run side by
// side nothing tells whose it is, so the chunk is refused.
function nodeChunkHost(global, config) {
  const { Function, process, setImmediate } = global;
  const { apply } = Reflect;
  const { stringify } = JSON;
  const events = ['uncaughtException', 'unhandledRejection', 'rejectionHandled'];
  let silence;
  const uncaught = (error) => (silence || host.refuse)(error);
  const host = Object.assign(nodeHost(global, config), {
    done() {},
    // Bun makes no uncaughtException of a rejection, and ends the loop under the other programs.
    enter(job, given) {
      silence = given;
      process.removeListener('unhandledRejection', uncaught);
      if (!job.listens) process.on('unhandledRejection', uncaught);
    },
    // An error that left the immediate would put the next one ahead of the microtasks.
    main(program) {
      try {
        apply(program, {}, []);
      } catch (error) {
        try {
          process.emit('uncaughtException', error, 'uncaughtException');
          setImmediate(() => {}); // as Node does after each exception that a listener takes
        } catch (fatal) {
          host.refuse(fatal);
        }
      }
    },
    refuse(error) {
      host.write(config.mark + 'refused ' + stringify(error instanceof Error ? error.message : typeof error));
      host.done();
    },
    evaluate(command, harness) {
      try {
        new Function('harness', 'require', 'module', 'exports', '__filename', '__dirname', command)(
          harness, require, module, exports, __filename, __dirname);
      } catch (error) {
        host.refuse(error);
      }
    },
    checkpoint() {
      const kept = events.map((event) => process.listeners(event));
      return () => events.forEach((event, i) => process.listeners(event).forEach((listener) => {
        if (!kept[i].includes(listener)) process.removeListener(event, listener);
      }));
    },
  });
  process.on('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') === 1) uncaught(error);
  });
  return host;
}

// serveNode runs chunks from standard input, each after its length in ten digits. It
// reads while blocking, so that the pipe does not keep the loop from being idle.
function serveNode(global, config, v8Flags) {
  const { readSync, writeSync } = require('fs');
  const { Buffer, process } = global;
  const host = nodeChunkHost(global, config);
  let unsent = '';
  require('v8').setFlagsFromString(v8Flags);

  function flush() {
    const bytes = Buffer.from(unsent);
    unsent = '';
    for (let sent = 0; sent < bytes.length;) sent += writeSync(1, bytes, sent);
  }
  function read(length) {
    const bytes = Buffer.allocUnsafe(length);
    for (let got = 0; got < length;) got += readSync(0, bytes, got, length - got) || process.exit();
    return bytes.toString();
  }
  host.write = (record) => { if ((unsent += record + '\n').length > config.buffer) flush(); };
  host.done = () => {
    flush();
    harness.evaluate(read(+read(10)));
  };
  const harness = createChunkHarness(global, host, config);
  host.whenIdle({}, host.done);
}
