// Lints all JavaScript in the repository. The Node shim must also parse on Node 10.
'use strict';

const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  { ignores: ['build/', 'build-*/', '.cache/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { 'max-len': ['error', 120] } },
  { files: ['**/*.test.js'], languageOptions: { globals: globals.jest } },
  {
    files: ['adapters/shims/node/*.js'],
    languageOptions: { sourceType: 'commonjs', ecmaVersion: 2020 },
    rules: {
      'no-restricted-globals': ['error', 'globalThis', 'queueMicrotask'],
      'no-restricted-syntax': ['error', 'ChainExpression', 'LogicalExpression[operator="??"]'],
    },
  },
];
