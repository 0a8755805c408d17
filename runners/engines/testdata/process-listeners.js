process.on('uncaughtException', (error) => console.log('uncaught', error));
process.on('unhandledRejection', (reason) => console.log('unhandled', reason));
require('fs').readFile(__filename, (error) => { console.log('read', error); Promise.reject('late'); });
queueMicrotask(() => console.log('job'));
process.nextTick(() => console.log('tick'));
throw new Error('top');
