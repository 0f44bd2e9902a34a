// The main thread's side of ES modules: importing the program, registering the loader's hooks, and what the facades
// that those hooks write call back into.
'use strict';

const Module = /** @type {any} */ (require('module'));
const path = require('path');
const { pathToFileURL, fileURLToPath } = require('url');
const { moduleInRoot } = require('./commonjs');
const { setup, root, requiredFiles } = require('./setup');

let hooked = false;

function hookImports() {
  if (hooked) return;
  hooked = true;
  if (Module.registerHooks) Module.registerHooks(require('./import_hooks').synchronous);
  else if (Module.register) Module.register(pathToFileURL(path.join(__dirname, 'import_hooks.js')));
}

/** Only an ES module can ask where a package that is just for `import` lies. @param {string} name */
function resolveImportOnly(name) {
  const script = 'console.log(import.meta.resolve(process.argv[1]))';
  const options = { cwd: root, env: { ...process.env, NODE_OPTIONS: '' } };
  const command = ['--input-type=module', '-e', script, name];
  const url = require('child_process').execFileSync(process.execPath, command, options);
  const file = fileURLToPath(String(url).trim());
  requiredFiles.set(file, file);
  return file;
}

/** @param {string} name @param {string | null} found the file, if `require` can find it */
async function importRequired(name, found) {
  if (parseInt(process.versions.node, 10) < 12) throw new Error(`Node ${process.versions.node} cannot load ES modules`);
  require('./entropy');
  if (setup.externals.length > 0 || setup.probed || process.env.UNDERSTUDY_TYPESCRIPT) hookImports();
  const file = found || resolveImportOnly(name);
  return { file, exports: await import(pathToFileURL(file).href) };
}

/** CommonJS exports as `import` shows them. @param {any} exports */
function asNamespace(exports) {
  return new Proxy({}, { get: (blank, key) => key === 'default' ? exports : exports[key] });
}

/** @param {any} namespace @param {string} file a path, or the URL of a built-in module */
function required(namespace, file) {
  const { observeRequired, requireObserved } = require('./recorder');
  if (path.isAbsolute(file)) return observeRequired(namespace, file);
  return asNamespace(requireObserved(file, moduleInRoot().filename, () => namespace.default));
}

/** @param {string} specifier @param {string} parent @param {any} namespace @param {boolean} isModule */
function external(specifier, parent, namespace, isModule) {
  const { importExternal } = require('./externals');
  if (isModule || namespace === null) return importExternal(specifier, parent, namespace);
  return asNamespace(importExternal(specifier, parent, namespace.default));
}

/** @param {string} file TypeScript that compiles to CommonJS */
function commonJs(file) {
  const exports = moduleInRoot().require(file);
  return exports.__esModule && 'default' in exports ? exports : asNamespace(exports);
}

module.exports = { hookImports, importRequired, required, external, commonJs };
