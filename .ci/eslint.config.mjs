import js from '@eslint/js';
import globals from 'globals';
import tsconfig from './tsconfig.json' with { type: 'json' };

// Both tools leave out the same files: programs that are test data, and scripts that have no types yet.
const exempt = tsconfig.exclude.map((path) => path.replace('../', ''));
// These are not programs under test, but the tests' own code.
const testHelpers = '!oracle/testdata/*.js';

export default [
  { ignores: [...exempt, testHelpers] },
  js.configs.recommended,
  // The scripts are embedded as they are, and run in pages, in Node and in bare engines.
  { files: ['**/*.js'], languageOptions: { sourceType: 'script' } },
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
