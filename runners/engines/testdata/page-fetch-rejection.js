addEventListener('unhandledrejection', (event) => console.log('unhandled', event.reason));
fetch('/a').then((response) => response.text()).then((text) => {
  console.log(text);
  fetch('/b', { signal: AbortSignal.abort() });
});
