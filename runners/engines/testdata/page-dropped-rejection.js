// The next script listens for rejections, and must not hear of this one.
setTimeout(() => { console.log('last'); Promise.reject('stray'); });
