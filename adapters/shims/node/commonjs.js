// Hooks into Node's CommonJS loader, for serving and recording alike.
'use strict';

const Module = /** @type {any} */ (require('module'));
const path = require('path');
const frames = require('./frames');
const { setup, root, realPath, requiredFiles, probedSource, isTypeScript } = require('./setup');

/** A module that sits in the root, from which installed modules are looked up. */
function moduleInRoot() {
  const made = new Module(path.join(root, '[understudy]'));
  made.filename = made.id;
  made.paths = Module._nodeModulePaths(root);
  return made;
}

/** The file of a required name; null for a built-in module, or one that `require` cannot find. @param {string} name */
function resolveRequired(name) {
  if (path.isAbsolute(name) && path.extname(name)) return realPath(name);
  try {
    const file = Module._resolveFilename(name, moduleInRoot());
    if (!path.isAbsolute(file)) return null;
    if (!requiredFiles.has(file)) requiredFiles.set(file, file);
    return /** @type {string} */ (file);
  } catch {
    return null;
  }
}

/** @param {string} name */
function isBuiltInModule(name) {
  return name.startsWith('node:') || Module.builtinModules.includes(name);
}

/** @param {(module: any) => void} loaded called for each module that has run */
function hookLoader(loaded) {
  const { load, _compile: compile } = Module.prototype;
  Module.prototype.load = function (/** @type {string} */ file) {
    // A module that a call loads prints and reads only the first time, so that is no behaviour of the call.
    if (frames.current() === null) load.call(this, file);
    else frames.within(frames.ASIDE, () => load.call(this, file));
  };
  /** @param {string} source @param {string} file @param {any[]} rest */
  Module.prototype._compile = function (source, file, ...rest) {
    if (file.startsWith(__dirname + path.sep)) return compile.call(this, source, file, ...rest);
    if (rest[0] === 'module' || source.includes('crypto')) require('./entropy');
    const compiled = isTypeScript(file) ? require('./typescript').forRequire(source, file) : null;
    const own = compiled === null ? probedSource(file) || source : compiled;
    const text = setup.externals.length > 0 ? require('./external_guards').guarded(own, file) : own;
    const result = compile.apply(this, compiled === null ? [text, file, ...rest] : [text, file, 'commonjs']);
    // By the end of `load`, Node has put the exports aside for `import`.
    loaded(this);
    return result;
  };
  if (process.env.UNDERSTUDY_TYPESCRIPT) require('./typescript').hookResolution();
}

/** @param {(request: string, parent: string, real: () => any) => any} load runs in place of each `require` */
function hookRequire(load) {
  const { require: real } = Module.prototype;
  Module.prototype.require = function (/** @type {string} */ request) {
    const parent = this && this.filename;
    const isProgram = typeof request === 'string' && parent && !parent.startsWith(__dirname + path.sep);
    if (!isProgram) return real.call(this, request);
    return load(request, parent, () => real.call(this, request));
  };
}

module.exports = { moduleInRoot, resolveRequired, isBuiltInModule, hookLoader, hookRequire };
