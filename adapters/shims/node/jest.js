// Jest loads modules itself: it compiles each with the vm module, as a function, in a realm made for the test file.
// This hooks that compilation, after Jest's transforms and whatever its version.
'use strict';

const vm = /** @type {any} */ (require('vm'));
const { requiredFiles } = require('./setup');

/**
 * @typedef {{wanted: (file: string) => boolean, entered: (realm: any) => void,
 *            loaded: (module: any, file: string) => void,
 *            require: (request: string, parent: string, real: () => any) => any}} Hooks
 */

/** @param {Hooks} hooks */
function hookJest(hooks) {
  /** @param {Function} body @param {string} file @param {any} context */
  const observed = (body, file, context) => /** @this {any} */ function (/** @type {any[]} */ ...args) {
    // Jest's parameters are module, exports, require, and more.
    const [module, exports, require] = args;
    if (!module || module.exports !== exports || typeof require !== 'function') return body.apply(this, args);
    hooks.entered(vm.runInContext('this', context));
    args[2] = new Proxy(require, {
      apply: (real, self, [request]) => hooks.require(request, file, () => real(request)),
    });
    const result = body.apply(this, args);
    hooks.loaded(module, file);
    return result;
  };
  const wanted = (/** @type {any} */ options) =>
    Boolean(options) && typeof options.filename === 'string' && hooks.wanted(options.filename);

  const { compileFunction, Script } = vm;
  /** @param {string} source @param {string[]} parameters @param {any} options */
  vm.compileFunction = (source, parameters, options) => {
    const body = compileFunction(source, parameters, options);
    return wanted(options) && options.parsingContext ? observed(body, options.filename, options.parsingContext) : body;
  };

  // Up to version 29, a script evaluates to an object whose one member is the function.
  vm.Script = new Proxy(Script, {
    construct(target, args, made) {
      const script = /** @type {any} */ (Reflect.construct(target, args, made));
      if (!wanted(args[1])) return script;
      script.runInContext = (/** @type {any} */ context, /** @type {any} */ options) => {
        const result = Script.prototype.runInContext.call(script, context, options);
        const key = 'Object.<anonymous>';
        if (result && typeof result[key] === 'function') result[key] = observed(result[key], args[1].filename, context);
        return result;
      };
      return script;
    },
  });

  // With --experimental-vm-modules, Jest links ES modules itself, where no facade can come between.
  if (!vm.SourceTextModule) return;
  vm.SourceTextModule = new Proxy(vm.SourceTextModule, {
    construct(target, [source, options], made) {
      if (!options || !options.context || !requiredFiles.has(options.identifier)) {
        return Reflect.construct(target, [source, options], made);
      }
      const realm = vm.runInContext('this', options.context);
      const key = `understudy ${options.identifier}`;
      const exchange = (/** @type {any} */ exports) => {
        const module = { exports };
        hooks.loaded(module, options.identifier);
        return module.exports;
      };
      Object.defineProperty(realm, Symbol.for(key), { value: exchange, configurable: true });
      hooks.entered(realm);
      const { withExchangedExports } = require('./declarations');
      const edited = withExchangedExports(source, `globalThis[Symbol.for(${JSON.stringify(key)})]`);
      return Reflect.construct(target, [edited, options], made);
    },
  });
}

module.exports = { hookJest };
