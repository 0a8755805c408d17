// supplyPerformance gives performance.now to an engine that lacks it.
function supplyPerformance(global) {
  const { hrtime } = global.process || {};
  const precise = () => { const time = hrtime(); return time[0] * 1e3 + time[1] / 1e6; };
  if (!global.performance) global.performance = { now: hrtime ? precise : global.Date.now };
}

// clockOf returns the clock that programs see now, which a prelude may have faked.
function clockOf(global) {
  const owner = global.performance;
  return owner.now ? owner.now.bind(owner) : () => 0 / 0;
}
