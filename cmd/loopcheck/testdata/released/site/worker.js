'use strict';

// The oracle runs here, so that a long program cannot freeze the page.
const ready = (async () => {
  importScripts('wasm_exec.js');
  const go = new Go();
  const response = await fetch('oracle.wasm');
  if (!response.ok) throw new Error(`oracle.wasm: status ${response.status}`);
  // Not instantiateStreaming, which fails on a server that does not know the file's type.
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), go.importObject);
  go.run(instance);
})();

onmessage = async ({ data: { source, host } }) => {
  try {
    await ready;
  } catch (error) {
    return postMessage({ broken: true, error: `The oracle could not be loaded, so this site may have been written without it. ${error.message}` });
  }
  try {
    postMessage(JSON.parse(explain(source, host)));
  } catch (error) {
    postMessage({ broken: true, error: `This program is too much for the oracle in a browser, but "loopcheck explain" may manage it. ${error.message}` });
  }
};
