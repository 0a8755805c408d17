console.log(document.body.childNodes.length, localStorage.getItem('key'));
document.body.append('text');
localStorage.setItem('key', 'value');
addEventListener('message', (event) => alert(event.data));
postMessage('message', '*');
