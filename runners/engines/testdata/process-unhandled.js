process.on('rejectionHandled', () => {});
setTimeout(() => console.log('never'), 1);
Promise.reject('fatal');
console.log('last');
