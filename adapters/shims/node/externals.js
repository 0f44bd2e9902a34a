// Intercepts the operations of externals: in a required file, in a module that the program imports, among the
// globals, or in a stand-in for a module that is not installed.
'use strict';

const Module = /** @type {any} */ (require('module'));
const path = require('path');
const { fileURLToPath } = require('url');
const { isBuiltInModule } = require('./commonjs');
const { GUARD, ownersOf } = require('./external_guards');
const { externalsOf, answered } = require('./external_names');
const frames = require('./frames');
const { originals, isClass, parametersOf, sourceOf } = require('./functions');
const { Reach, isFollower } = require('./external_objects');
const { answer, forward } = require('./outcalls');
const { replaceFunction } = require('./patch');
const { setup } = require('./setup');
const slots = require('./slots');
const { isObject, splitName, holderAt, topLevel, descend, findPlace, describe, chosen } = require('./targets');

/**
 * @typedef {import('./external_names').Match} Match
 * @typedef {import('./setup').External} External
 * @typedef {import('./targets').Place} Place
 */

/** The exports to use in place of each external module's. @type {WeakMap<object, any>} */
const observedModules = new WeakMap();
/** The externals that a required file holds. */
const found = new Set();

/** @type {Map<External, Reach>} */
const reaches = new Map();
for (const external of setup.externals) {
  // Node's own modules export their classes, and what they return is shared with all the process.
  if (isBuiltInModule(splitName(external.target)[0])) continue;
  reaches.set(external, new Reach(external.operations, (name) => wrapperFor(external, name)));
}

/** @type {WeakMap<Function, string[]>} */
const parameters = new WeakMap();

/** @param {Function} fn */
function namesOf(fn) {
  if (!parameters.has(fn)) parameters.set(fn, parametersOf(fn));
  return parameters.get(fn) || [];
}

/** @param {External} external @param {string} operation */
function wrapperFor(external, operation) {
  const name = `${external.target}.${operation}`;
  // Node loads modules through these two.
  const loaderNeedsIt = /^(?:node:)?(?:fs|path)$/.test(external.target);
  return (/** @type {Function} */ fn) => slots.wrapper(fn, {
    apply(target, receiver, args) {
      const call = frames.observing();
      const real = () => Reflect.apply(target, receiver, args);
      if (call === null && answered && !loaderNeedsIt) return standIn([{ external, keys: [] }], []);
      if (call !== null && namesOf(target).length > 0) call.effect().parameters[name] = [...namesOf(target), '/'];
      const run = () => call === null ? real() : answered ? answer(call, name, args) : forward(call, name, args, real);
      const reach = reaches.get(external);
      return reach ? reach.through(args, run) : run();
    },
  });
}

/** The file from which the function that asks was called, past Node's frames and the shim's. @param {Function} asker */
function callerOf(asker) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const trace = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
  Object.assign(Error, { prepareStackTrace: (/** @type {any[]} */ ...given) => given[1], stackTraceLimit: 20 });
  Error.captureStackTrace(trace, asker);
  const files = trace.stack.slice(1).map((site) => site.getFileName() || '');
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return files.map((file) => file.startsWith('file:') ? fileURLToPath(file) : file)
    .find((file) => path.isAbsolute(file) && !file.startsWith(__dirname + path.sep)) || '';
}

/** A name may be out of reach where it stands, and so may `this`. @param {() => any[]} self */
function attempt(self) {
  try {
    return self();
  } catch {
    return [];
  }
}

/** What the statements that external_guards.js adds call. */
const guard = {
  /**
   * Returns what to call in place of the function that asks, or null to let that run.
   * @param {number} number the external's @param {string} name
   * @param {() => any[]} self gives that function, if it can be named there, and its receiver
   */
  standIn(number, name, self) {
    if (!answered && frames.observing() === null) return null;
    const external = setup.externals[number];
    if (ownersOf(callerOf(guard.standIn)).includes(external)) return null;
    const [real, receiver] = answered ? [() => {}] : attempt(self);
    // It cannot be called again. The replay will show the call, and so that the example is incomplete.
    if (!answered && (typeof real !== 'function' || !sourceOf(real).includes(GUARD))) return null;
    return (guard.call = (/** @type {any} */ args) => {
      const given = Array.from(args);
      // An arrow function has no `arguments`, only its parameters.
      while (Array.isArray(args) && given.length > 0 && given[given.length - 1] === undefined) given.pop();
      return Reflect.apply(wrapperFor(external, name)(real), receiver, given);
    });
  },
  /** What `standIn` last returned. @type {Function | null} */
  call: null,
};
if (setup.externals.length > 0) Object.defineProperty(global, GUARD, { value: guard });

/**
 * Stands for any part of a missing module: whatever is read from it, made with it or returned by it is another
 * stand-in, until an operation is called.
 * @param {Match[]} matches @param {string[]} keys the members read so far
 * @returns {any}
 */
function standIn(matches, keys) {
  const blank = function () {};
  const members = new Map();
  const member = (/** @type {string} */ key) => {
    if (!members.has(key)) members.set(key, standIn(matches, key === 'default' ? keys : [...keys, key]));
    return members.get(key);
  };
  /** @type {Function | undefined} */
  let operation;
  for (const { external, keys: lead } of matches.filter((match) => match.keys.every((key, at) => keys[at] === key))) {
    const rest = keys.slice(lead.length);
    const own = ['default', path.basename(external.target)];
    const names = rest.length > 0 ? [rest.join('.'), rest[rest.length - 1]] : own;
    const name = names.find((each) => external.operations === null || external.operations.includes(each));
    if (name !== undefined) operation = wrapperFor(external, name)(blank);
    for (const key of external.operations || []) {
      Object.defineProperty(blank.prototype, key, { get: () => member(key), configurable: true });
    }
  }
  /** @type {any} */
  const proxy = new Proxy(blank, {
    get(target, key) {
      if (key === '__esModule') return true;
      if (key === Symbol.toPrimitive) return () => `[${matches[0].external.target}]`;
      return typeof key === 'symbol' || key === 'then' || key in target ? Reflect.get(target, key) : member(key);
    },
    apply: (target, receiver, args) => operation ? operation(...args) : proxy,
    construct: (target, args, made) => made === proxy ? proxy : Object.create(made.prototype),
  });
  return proxy;
}

/** @param {External} external @param {Place[]} places @param {Place | null} place */
function observeTarget(external, places, place) {
  for (const operation of chosen(describe(place ? [place] : places, place, external.operations), external.operations)) {
    const { value, box, keys, name } = operation;
    if (typeof value !== 'function') continue;
    const wrap = wrapperFor(external, name);
    if (!originals.has(value) || isFollower(value)) replaceFunction(places, operation, wrap(value));
    slots.guard(holderAt(box, keys), keys[keys.length - 1], wrap);
  }
}

/** @param {External} external @param {any} box @param {string[]} keys */
function observeObjects(external, box, keys) {
  const reach = reaches.get(external);
  if (reach) reach.within(box, keys);
}

/** Returns the exports to use in place of the module's. @param {Match[]} matches @param {any} exports */
function observeModule(matches, exports) {
  if (!isObject(exports)) return exports;
  if (observedModules.has(exports)) return observedModules.get(exports);
  const box = { exports };
  for (const { external, keys } of matches) {
    const places = topLevel(box, '');
    const name = path.basename(external.target);
    if (typeof exports === 'function') places.push({ ...places[0], name, hidden: true });
    const place = keys.length > 0 ? findPlace(places, keys) : null;
    if (place === undefined) continue;
    // A module's operations are also the methods of the classes and objects that it exports.
    const holders = place !== null ? [] : places.filter(({ value, keys: lead }) =>
      isClass(value) || (external.operations !== null && lead.length > 1 && isObject(value)));
    for (const each of [place, ...holders]) observeTarget(external, places, each);
  }
  for (const { external, keys } of matches) {
    const place = keys.length > 0 ? findPlace(topLevel(box, ''), keys) : { keys: ['exports'] };
    if (place) observeObjects(external, box, place.keys);
  }
  observedModules.set(exports, box.exports).set(box.exports, box.exports);
  if (Module.syncBuiltinESMExports) Module.syncBuiltinESMExports();
  return box.exports;
}

/** @param {string} request @param {string} parent */
function isInstalled(request, parent) {
  try {
    const paths = Module._nodeModulePaths(path.dirname(parent));
    return Boolean(Module._resolveFilename(request, Object.assign(new Module(parent), { filename: parent, paths })));
  } catch {
    return false;
  }
}

/** @param {string} request @param {string} parent @param {() => any} real loads the module */
function requireExternal(request, parent, real) {
  const matches = externalsOf(request, parent);
  if (matches.length === 0) return real();
  if (answered && !isInstalled(request, parent)) return standIn(matches, []);
  const exports = real();
  return frames.within(frames.ASIDE, () => observeModule(matches, exports));
}

/** @param {string} request @param {string} parent @param {any} namespace null if the module is not installed */
function importExternal(request, parent, namespace) {
  const matches = externalsOf(request, parent);
  if (namespace === null) return standIn(matches, []);
  return frames.within(frames.ASIDE, () => observeModule(matches, namespace));
}

/** @param {{exports: any}} box a required module @param {string} file */
function observeWithin(box, file) {
  for (const external of setup.externals) {
    const places = topLevel(box, file);
    const place = findPlace(places, splitName(external.target));
    if (!place || !isObject(place.value)) continue;
    found.add(external);
    observeTarget(external, places, place);
    observeObjects(external, box, place.keys);
  }
}

/** @param {any} realm a global object */
function observeGlobals(realm) {
  const whole = { name: 'global', box: { exports: realm }, keys: ['exports'], value: realm };
  for (const external of setup.externals) {
    const place = found.has(external) ? undefined : descend(whole, splitName(external.target));
    if (!place || !isObject(place.value)) continue;
    if (external.operations === null) observeTarget(external, [], place);
    for (const name of external.operations || []) slots.install(place.value, name, wrapperFor(external, name));
  }
}

module.exports = { requireExternal, importExternal, observeWithin, observeGlobals };
