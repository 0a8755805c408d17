// Runs the test engine on V8. The first line of input is the setup, and each further
// line a script. Each script gets a newly built engine, and is answered with a line.
const { writeSync } = require('node:fs');
const { createInterface } = require('node:readline');
const vm = require('node:vm');

/** @typedef {{ engine: string, helpers: string, maxLines: number }} Setup */
/** @typedef {{ lines: string[], stamps: number[] }} Trace */

// Reading the clock takes so many milliseconds, so that a busy wait ends.
const readCost = 1 / 64;

/**
 * @param {Setup} setup
 * @returns {(source: string) => Trace}
 */
function openRealm(setup) {
  const realm = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const buildEngine = vm.compileFunction(setup.engine, [], { parsingContext: realm });
  const evaluate = realm.eval;
  const helpers = vm.runInContext(setup.helpers, realm);
  const generators = vm.runInContext('Object.getPrototypeOf(function* () {}).prototype', realm);
  const leave = generators.return;
  return (source) => {
    /** @type {Trace} */
    const trace = { lines: [], stamps: [] };
    let time = 0;
    const read = () => (time += readCost);
    generators.return = leave;
    realm.Date.now = () => Math.floor(read());
    realm.performance = { now: read };
    realm.console = {
      log(/** @type {unknown[]} */ ...values) {
        if (trace.lines.length > setup.maxLines) process.exit();
        trace.lines.push(helpers.format(...values));
        time -= readCost;
        trace.stamps.push(realm.performance.now());
      },
    };
    buildEngine();
    helpers.notePolyfill();
    try {
      evaluate(source);
    } catch {
      // A script that does not parse prints nothing.
    }
    return trace;
  };
}

/** @type {ReturnType<typeof openRealm> | undefined} */
let run;
createInterface({ input: process.stdin }).on('line', (line) => {
  if (run) writeSync(1, JSON.stringify(run(JSON.parse(line))) + '\n');
  else run = openRealm(JSON.parse(line));
});
