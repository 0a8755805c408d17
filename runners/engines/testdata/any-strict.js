'use strict';
const cleared = setTimeout(() => console.log('cleared'), 60000);
setTimeout((a, b) => { clearTimeout(cleared); console.log(a, b); }, '3', 'extra', 'arguments');
console.log((function () { return this; })());
