// Sees the required modules load, whichever loader loads them, and has their subjects and externals observed.
'use strict';

const { observeRealm } = require('./ambient');
const { resolveRequired, isBuiltInModule, hookLoader, hookRequire } = require('./commonjs');
const externals = require('./externals');
const frames = require('./frames');
const { hookJest } = require('./jest');
const journal = require('./journal');
const { admitRealm } = require('./plain');
const { finishAll } = require('./recorded_call');
const { setup, requiredFiles, isOwnFile, isTypeScript, isModule } = require('./setup');
const slots = require('./slots');
const { observeSubjects } = require('./subjects');
const { watchJest, watchMocha } = require('./test_names');

const announced = new Set();
/** Copies of the required built-in modules: Node's own calls to those are no examples. @type {Map<string, any>} */
const builtIns = new Map();
/** @type {any} */
let realm = global;

/** Returns the exports to use in place of the module's. @param {any} exports @param {string} file */
function observeRequired(exports, file) {
  const box = { exports };
  if (!announced.has(file)) {
    journal.write(`${JSON.stringify({ loaded: requiredFiles.get(file) || file, language: 'javascript' })}\n`);
  }
  announced.add(file);
  frames.hook.enable();
  try {
    frames.within(frames.ASIDE, () => {
      externals.observeWithin(box, file);
      externals.observeGlobals(realm);
      observeSubjects(box, file);
    });
  } catch (error) {
    journal.warn(error);
  }
  return box.exports;
}

/** @param {{exports: any}} module @param {string} file */
function loaded(module, file) {
  if (requiredFiles.has(file)) module.exports = observeRequired(module.exports, file);
}

/** @param {string} request @param {string} parent @param {() => any} real */
function requireObserved(request, parent, real) {
  const name = String(request).replace(/^node:/, '');
  if (!builtIns.has(name) || !isOwnFile(parent)) return externals.requireExternal(request, parent, real);
  if (builtIns.get(name) === null) builtIns.set(name, observeRequired({ ...real() }, name));
  return builtIns.get(name);
}

/** @param {any} entered the global object that a module of Jest's is about to run in */
function enterRealm(entered) {
  if (entered === realm) return;
  realm = entered;
  slots.changeRealm(realm);
  admitRealm(realm);
  observeRealm(realm);
  watchJest(realm);
}

/** @param {boolean} inWorker a worker thread can be stopped between any two statements */
function start(inWorker) {
  // An installed package may have an ES module beside the file that `require` finds.
  let needsImportHooks = setup.externals.length > 0;
  for (const name of setup.require) {
    const file = resolveRequired(name);
    if (isBuiltInModule(name)) builtIns.set(name.replace(/^node:/, ''), null);
    const isInstalled = file === null || requiredFiles.get(file) !== name;
    if (isInstalled || isTypeScript(file) || isModule(file)) needsImportHooks = true;
  }
  observeRealm(global);
  require('./entropy');
  if (needsImportHooks) require('./esm').hookImports();
  hookLoader((module) => {
    watchMocha(module);
    loaded(module, module.filename);
  });
  const watchesRequire = setup.externals.length > 0 || builtIns.size > 0;
  if (watchesRequire) hookRequire(requireObserved);
  const wanted = (/** @type {string} */ file) => watchesRequire ? isOwnFile(file) : requiredFiles.has(file);
  hookJest({ wanted, entered: enterRealm, loaded, require: requireObserved });
  // Tests that require the legacy in their bodies are made before it loads.
  if (process.env.NODE_TEST_CONTEXT) frames.hook.enable();
  if (inWorker) journal.stopBatching();
  process.on('exit', () => {
    finishAll();
    journal.stopBatching();
  });
}

module.exports = { start, observeRequired, requireObserved };
