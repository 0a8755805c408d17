(async () => {
  const response = await fetch('/any/path');
  console.log(response.status, await response.json());
  const controller = new AbortController();
  const aborted = fetch('other', { signal: controller.signal });
  controller.abort();
  await aborted.catch(console.log);
  AbortSignal.timeout(5).onabort = (event) => console.log(event.target.reason);
})();
