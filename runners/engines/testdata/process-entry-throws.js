process.on('uncaughtException', (error) => console.log('uncaught', error));
setImmediate(() => console.log('immediate'));
queueMicrotask(() => console.log('job'));
throw 'top';
