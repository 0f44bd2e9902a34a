// Runs TypeScript through the compiler that UNDERSTUDY_TYPESCRIPT names: each file by itself, with no type check.
'use strict';

const fs = require('fs');
const Module = /** @type {any} */ (require('module'));
const path = require('path');
const { realPath, probedSource } = require('./setup');

const compilerPath = process.env.UNDERSTUDY_TYPESCRIPT;
/** The options of a tsconfig.json that change what the code does. */
const EMIT_OPTIONS = ['experimentalDecorators', 'emitDecoratorMetadata', 'useDefineForClassFields'];
/** How a copy starts that is CommonJS already, with each line in its place. */
const ERASED = '/* erased */';

// A driver's own loader for `import` would be handed this one's output.
const flags = [...process.execArgv, process.env.NODE_OPTIONS].join(' ');
const OWN_LOADER = /--(?:import|(?:experimental-)?loader)[= ]\S*\b(?:tsx|ts-node|tsimp|swc|esbuild|jiti)/;
const compilesImports = Boolean(compilerPath) && !OWN_LOADER.test(flags);

/** The latest compilation of each file. @type {Map<string, {format: string, code: string, map: any}>} */
const compiled = new Map();

/** @returns {typeof import('typescript')} */
function compiler() {
  return require(String(compilerPath));
}

/** @param {string} file */
function projectOptions(file) {
  const ts = compiler();
  const config = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  const parsed = config === undefined ? undefined : ts.getParsedCommandLineOfConfigFile(config, {}, host);
  if (parsed === undefined) return {};
  const { target = ts.ScriptTarget.ES5 } = parsed.options;
  /** @type {import('typescript').CompilerOptions} */
  const options = { useDefineForClassFields: target >= ts.ScriptTarget.ES2022 };
  for (const name of EMIT_OPTIONS.filter((each) => each in parsed.options)) options[name] = parsed.options[name];
  return options;
}

/** @param {string} file @param {'module' | 'commonjs'} format */
function compile(file, format) {
  const known = compiled.get(file);
  if (known && known.format === format) return known.code;
  const copy = probedSource(file) || '';
  const isErased = copy.startsWith(ERASED);
  if (isErased && format === 'commonjs') {
    compiled.set(file, { format, code: copy, map: null });
    return copy;
  }
  const ts = compiler();
  const module = format === 'module' ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS;
  const source = (!isErased && copy) || fs.readFileSync(file, 'utf8');
  const { outputText, sourceMapText, diagnostics = [] } = ts.transpileModule(source, {
    // The extensions .mts and .cts would overrule the format.
    fileName: file.replace(/\.[cm]ts$/, '.ts'),
    reportDiagnostics: true,
    compilerOptions: {
      ...projectOptions(file), module, target: ts.ScriptTarget.ES2022, esModuleInterop: true, sourceMap: true,
    },
  });
  for (const { file: parsed, start = 0, messageText } of diagnostics) {
    if (parsed === undefined) continue;
    const place = [file, parsed.getLineAndCharacterOfPosition(start).line + 1];
    const message = `${place.join(':')}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
    throw Object.assign(new SyntaxError(message), { placed: true });
  }
  const map = { ...JSON.parse(String(sourceMapText)), sources: [path.basename(file)] };
  const inline = `data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
  const code = outputText.replace(/(\/\/# sourceMappingURL=).*\s*$/, (all, lead) => lead + inline);
  compiled.set(file, { format, code, map: new Module.SourceMap(map) });
  return code;
}

/**
 * The CommonJS for a file, or null if a loader of the driver's has compiled it.
 * @param {string} source @param {string} file
 */
function forRequire(source, file) {
  const unmarked = (/** @type {string} */ text) => text.replace(/^\ufeff/, '');
  const untouched = compilerPath && unmarked(source) === unmarked(fs.readFileSync(file, 'utf8'));
  return untouched ? compile(file, 'commonjs') : null;
}

/** What ran for a file; one unknown here was compiled on the loader's thread. @param {string} file */
function compilation(file) {
  if (!compiled.has(file)) compile(file, 'module');
  return /** @type {{code: string, map: any}} */ (compiled.get(file));
}

/** The line that compiled code came from, or 0. @param {string} file @param {number} line @param {number} column */
function sourceLine(file, line, column) {
  if (!compilerPath || !compilation(file).map) return line;
  const entry = compilation(file).map.findEntry(line - 1, column - 1);
  return entry.generatedLine === line - 1 ? entry.originalLine + 1 : 0;
}

/**
 * The file that TypeScript means by a relative import that Node does not find.
 * @param {string} request @param {string} parent
 */
function findSource(request, parent) {
  if (!/^(?:\.\.?(?:\/|$)|\/)/.test(request)) return null;
  const stem = path.resolve(path.dirname(parent), request);
  const completed = ['.ts', '.js', '/index.ts', '/index.js'].map((end) => stem + end);
  const candidates = [stem.replace(/\.([cm]?)js$/, '.$1ts'), ...completed];
  const found = candidates.find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
  return found === undefined ? null : realPath(found);
}

function hookResolution() {
  const resolve = Module._resolveFilename;
  /** @param {string} request @param {any} parent @param {any[]} rest */
  Module._resolveFilename = function (request, parent, ...rest) {
    try {
      return resolve.call(this, request, parent, ...rest);
    } catch (error) {
      const source = parent && parent.filename ? findSource(request, parent.filename) : null;
      if (source === null) throw error;
      return source;
    }
  };
}

module.exports = { compilesImports, compile, forRequire, compilation, sourceLine, findSource, hookResolution };
