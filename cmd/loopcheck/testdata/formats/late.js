globalThis.queueMicrotask = f => { Promise.resolve().then().then(() => { f(); }); };
