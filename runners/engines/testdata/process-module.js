import { setTimeout as sleep } from 'node:timers/promises';
process.nextTick(() => console.log('tick'));
queueMicrotask(() => console.log('job'));
console.log(await sleep(2, 'slept'));
await new Promise(() => {});
