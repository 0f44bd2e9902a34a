// Loads the program to be served, and describes it for `$hello`.
'use strict';

const { setup, requiredFiles, isTypeScript, isModule } = require('./setup');
const { moduleInRoot, resolveRequired, isBuiltInModule, hookLoader, hookRequire } = require('./commonjs');
const { isClass, parametersOf } = require('./functions');
const { subjectPrototypes } = require('./identities');
const { isObject, topLevel, findTarget } = require('./targets');

/**
 * @typedef {import('./targets').Target} Target
 * @type {{places: import('./targets').Place[], files: string[], targets: Map<string, Target | null>}}
 */
const program = { places: [], files: [], targets: new Map() };

/** Whether `import` may load what `require` could not. @param {any} error @param {string | null} file */
function wantsImport(error, file) {
  if (/^ERR_(?:REQUIRE_(?:ESM|ASYNC_MODULE)|PACKAGE_PATH_NOT_EXPORTED)$/.test(error && error.code)) return true;
  if (file === null || !isTypeScript(file)) return false;
  return error instanceof SyntaxError && /await|import\.meta/.test(error.message);
}

/** @param {string} name @returns {Promise<{file: string | null, exports: any}>} */
async function loadModule(name) {
  const file = resolveRequired(name);
  if (file === null || isTypeScript(file) || !isModule(file)) {
    try {
      return { file, exports: moduleInRoot().require(file || name) };
    } catch (error) {
      if (!wantsImport(error, file)) throw error;
    }
  }
  return require('./esm').importRequired(name, file);
}

/** Resolves to the error of `$hello`, or to null if the program loaded. */
async function load() {
  const externals = setup.externals.length > 0 ? require('./externals') : null;
  hookLoader(() => {});
  if (externals) hookRequire(externals.requireExternal);
  for (const name of setup.require) {
    let box;
    try {
      box = await loadModule(name);
    } catch (error) {
      return require('./origins').loadError(error, name);
    }
    const { file } = box;
    if (externals) externals.observeWithin(box, file || name);
    program.places.push(...topLevel(box, file || name));
    if (file !== null && !isBuiltInModule(name)) program.files.push(requiredFiles.get(file) || file);
  }
  if (externals) externals.observeGlobals(global);
  for (const [name, subject] of Object.entries(setup.subjects)) {
    const target = findTarget(program.places, subject);
    program.targets.set(name, target);
    if (target && target.place && target.isClass) subjectPrototypes.set(target.place.value.prototype, name);
  }
  return null;
}

/** @param {Target} target */
function describeSubject(target) {
  const operations = Object.create(null);
  if (target.place && target.isClass) operations.$new = parametersOf(target.place.value);
  for (const { name, value } of target.operations) {
    if (!(name in operations)) operations[name] = typeof value === 'function' ? parametersOf(value) : [];
  }
  return { kind: target.isClass ? 'class' : 'functions', operations };
}

function hello() {
  const names = Object.create(null);
  for (const { name, value, hidden } of program.places) {
    if (hidden || name.startsWith('_') || !isObject(value) || name in names) continue;
    names[name] = typeof value !== 'function' ? 'object' : isClass(value) ? 'class' : 'function';
  }
  const subjects = Object.create(null);
  for (const [name, target] of program.targets) subjects[name] = target && describeSubject(target);
  return {
    protocol: 1, language: 'javascript', runtime: process.versions.node, keywords: false, observes: true,
    names, subjects, files: program.files,
  };
}

module.exports = { program, load, hello };
