// Hooks for Node's ES module loader. Exports cannot be patched, so whoever imports a required module or an external
// gets a facade: a module that passes on all of its exports, with wrappers in place of some. The hooks are generators,
// because Node 20 runs them asynchronously on a thread of their own, and later versions synchronously.
'use strict';

const fs = require('fs');
const path = require('path');
const { pathToFileURL, fileURLToPath } = require('url');
const { resolveRequired } = require('./commonjs');
const { exportsOf, importsOf } = require('./declarations');
const { ownersOf, guarded } = require('./external_guards');
const { externalsOf, answered } = require('./external_names');
const { isName } = require('./tokens');
const { setup, requiredFiles, isOwnFile, probedSource, isTypeScript, isModule } = require('./setup');
const typescript = require('./typescript');

/**
 * What a facade stands before: a required module (`file`), or an external (`specifier` and `parent`).
 * @typedef {{url: string | null, file?: string, specifier?: string, parent?: string}} Facade
 * @typedef {Generator<any, any, any>} Steps
 */

const FACADE = `${pathToFileURL(path.join(__dirname, 'facade.mjs'))}?`;
const BRIDGE = JSON.stringify(pathToFileURL(path.join(__dirname, 'esm.js')).href);
const recording = setup.output !== null;

/** For each module behind a facade, those that it imports, however indirectly. @type {Map<string, Set<string>>} */
const descendants = new Map();

setup.require.forEach(resolveRequired);

/** @param {string | undefined} url */
function fileAt(url) {
  return url && url.startsWith('file:') ? fileURLToPath(url) : '';
}

/** @param {any} context */
function isForRequire(context) {
  return Array.from(context.conditions || []).includes('require');
}

/** @param {Facade} facade */
function resolvedTo(facade) {
  return { url: FACADE + encodeURIComponent(JSON.stringify(facade)), format: 'module', shortCircuit: true };
}

/** @param {string} specifier @param {any} context @param {Function} next @returns {Steps} */
function* resolving(specifier, context, next) {
  const { parentURL } = context;
  if (isForRequire(context) || !parentURL || parentURL.startsWith(FACADE)) return yield next(specifier, context);
  const parent = fileAt(parentURL);
  const isExternal = parent !== '' && externalsOf(specifier, parent).length > 0;
  let resolved;
  try {
    resolved = yield next(specifier, context);
  } catch (error) {
    const source = typescript.compilesImports && parent ? typescript.findSource(specifier, parent) : null;
    if (source === null && isExternal && answered) return resolvedTo({ url: null, specifier, parent });
    if (source === null) throw error;
    resolved = { url: pathToFileURL(source).href, shortCircuit: true };
  }
  const { url } = resolved;
  const file = fileAt(url);
  for (const family of descendants.values()) {
    if (family.has(parentURL)) family.add(url);
  }
  // In a cycle, the facade would not have run yet.
  const family = descendants.get(url) || new Set([url]);
  if (family.has(parentURL)) return resolved;
  const isNamed = setup.require.some((name) => name.replace(/^node:/, '') === specifier.replace(/^node:/, ''));
  const isRequired = recording && (file === '' ? isNamed && isOwnFile(parent) : isNamed || requiredFiles.has(file));
  // The CommonJS hooks see to a required file that is no ES module.
  if (isRequired ? file !== '' && !isModule(file) : !isExternal || resolved.format === 'json') return resolved;
  descendants.set(url, family);
  return resolvedTo(isRequired ? { url, file: file || url } : { url, specifier, parent });
}

/** @param {string} file @param {Set<string>} seen @returns {string[]} */
function exportedNames(file, seen = new Set()) {
  if (seen.has(file) || !fs.existsSync(file) || !fs.statSync(file).isFile()) return [];
  seen.add(file);
  const compiles = isTypeScript(file) && typescript.compilesImports;
  const { pairs, passedOn } = exportsOf(compiles ? typescript.compile(file, 'module') : fs.readFileSync(file, 'utf8'));
  const names = pairs.map(([, name]) => name);
  for (const specifier of passedOn.filter((each) => each.startsWith('.'))) {
    const inner = typescript.findSource(specifier, file) || path.resolve(path.dirname(file), specifier);
    names.push(...exportedNames(inner, seen).filter((name) => name !== 'default'));
  }
  return names;
}

/** @param {string} value an expression @param {string[]} names its members to export */
function exporting(value, names) {
  const members = [...new Set(names)].map((name, at) => `const $${at} = $.${name}; export { $${at} as ${name} };`);
  return `import bridge from ${BRIDGE};\nconst $ = ${value};\n${members.join('\n')}`;
}

/** @param {Facade} facade */
function facadeSource({ url, file, specifier = '', parent = '' }) {
  const [real, request, importer] = [url, specifier, parent].map((each) => JSON.stringify(each));
  const passOn = url === null ? 'const real = null;' : `import * as real from ${real}; export * from ${real};`;
  const ofModule = url !== null && fileAt(url) !== '' && isModule(fileAt(url));
  const names = ofModule ? exportedNames(fileAt(url)) : ['default'];
  if (file !== undefined) {
    if (!ofModule) names.push(...Object.keys(require(file)));
    return passOn + exporting(`bridge.required(real, ${JSON.stringify(file)})`, names);
  }
  if (!ofModule) {
    if (fs.existsSync(parent)) names.push(...importsOf(fs.readFileSync(parent, 'utf8'), specifier));
    for (const { external, keys } of externalsOf(specifier, parent)) {
      const members = keys.length > 0 ? [keys[0]] : external.operations || [];
      names.push(...members.map((name) => name.split('.')[0]).filter(isName));
    }
  }
  return passOn + exporting(`bridge.external(${request}, ${importer}, real, ${ofModule})`, names);
}

/** @param {string} url @param {any} context @param {Function} next @returns {Steps} */
function* loading(url, context, next) {
  const made = (/** @type {string} */ source) => ({ format: 'module', source, shortCircuit: true });
  if (url.startsWith(FACADE)) return made(facadeSource(JSON.parse(decodeURIComponent(url.slice(FACADE.length)))));
  const file = fileAt(url);
  const probed = isTypeScript(file) || isForRequire(context) ? null : probedSource(file);
  if (probed !== null && isModule(file)) return made(guarded(probed, file));
  if (/\.m?js$/.test(file) && ownersOf(file).length > 0 && isModule(file)) {
    return made(guarded(fs.readFileSync(file, 'utf8'), file));
  }
  if (isForRequire(context) || !isTypeScript(file) || !typescript.compilesImports) return yield next(url, context);
  if (isModule(file)) return made(guarded(typescript.compile(file, 'module'), file));
  return made(exporting(`bridge.commonJs(${JSON.stringify(file)})`, ['default', ...exportedNames(file)]));
}

/** @param {Steps} steps */
function runNow(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

/** @param {Steps} steps */
async function runLater(steps) {
  let step = steps.next();
  while (!step.done) {
    step = await Promise.resolve(step.value).then((value) => steps.next(value), (error) => steps.throw(error));
  }
  return step.value;
}

/** @typedef {(name: string, context: any, next: Function) => any} Hook */
/** @type {Hook} */
const resolve = (...args) => runLater(resolving(...args));
/** @type {Hook} */
const load = (...args) => runLater(loading(...args));
/** @type {{resolve: Hook, load: Hook}} */
const synchronous = { resolve: (...args) => runNow(resolving(...args)), load: (...args) => runNow(loading(...args)) };

module.exports = { resolve, load, synchronous };
