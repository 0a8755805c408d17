setTimeout(() => { console.log('last'); throw new Error('fatal'); }, 1);
setTimeout(() => console.log('never'), 1);
