addEventListener('error', (event) => console.log('error', event.error));
addEventListener('unhandledrejection', (event) => {
  console.log('unhandled', event.reason);
  setTimeout(() => event.promise.catch(() => {}), 1);
});
addEventListener('rejectionhandled', (event) => console.log('handled', event.reason));
queueMicrotask(() => console.log('job'));
setTimeout(() => Promise.reject('late'), 2);
throw new Error('top');
