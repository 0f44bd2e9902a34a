// Names the test that is running, under node:test, Jest and Mocha, or else the script.
'use strict';

const { executionAsyncResource } = require('async_hooks');
const path = require('path');
const frames = require('./frames');
const { root } = require('./setup');

const JEST = Symbol.for('$$jest-matchers-object');

/** @param {string | undefined} file @param {string | undefined} title */
function named(file, title) {
  const place = file ? path.relative(root, file) : 'node';
  return title ? `${place}::${title}` : place;
}

/** Known only at the first call, as launchers such as ts-node change it. */
let script = '';
/** @type {any} */
let jestRealm = null;
let jestTest = { title: '', name: '' };
let mochaTest = '';
/** The node:test test that each async resource descends from. @type {WeakMap<object, any> | null} */
let nodeTests = null;
/** @type {WeakMap<object, string>} */
const nodeNames = new WeakMap();

frames.listeners.push((id, type, trigger, resource) => {
  if (type === 'Test') {
    nodeTests = (nodeTests || new WeakMap()).set(resource, resource);
  } else if (nodeTests !== null) {
    const test = nodeTests.get(executionAsyncResource());
    if (test) nodeTests.set(resource, test);
  }
});

/** @param {any} test */
function nodeName(test) {
  if (!nodeNames.has(test)) {
    const titles = [];
    for (let each = test; each && each.parent; each = each.parent) titles.unshift(each.name);
    nodeNames.set(test, named(process.argv[1], titles.join(' ')));
  }
  return /** @type {string} */ (nodeNames.get(test));
}

function currentTest() {
  if (script === '') script = named(process.argv[1], undefined);
  if (jestRealm !== null && jestRealm[JEST]) {
    const { testPath, currentTestName: title } = jestRealm[JEST].state;
    if (title !== jestTest.title) jestTest = { title, name: named(testPath, title) };
    return jestTest.name;
  }
  const test = nodeTests !== null && nodeTests.get(executionAsyncResource());
  return test ? nodeName(test) : mochaTest || script;
}

/** @param {any} realm the global object of a Jest test file */
function watchJest(realm) {
  jestRealm = realm;
  jestTest = { title: '', name: '' };
}

/** @param {{filename: string, exports: any}} module any that has loaded */
function watchMocha({ filename, exports }) {
  if (!/[\\/]mocha[\\/]lib[\\/]runnable\.c?js$/.test(filename)) return;
  const { prototype } = exports.Runnable || exports;
  const { run } = prototype;
  prototype.run = function (/** @type {any[]} */ ...args) {
    mochaTest = named(this.file || (this.parent && this.parent.file), this.fullTitle());
    return run.apply(this, args);
  };
}

module.exports = { currentTest, watchJest, watchMocha };
