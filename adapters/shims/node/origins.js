// Finds the place in the program's own source that an error came from.
'use strict';

const { requiredFiles, isOwnFile, isTypeScript } = require('./setup');

/** The file of a script as V8 names it. @param {string} name */
function fileOf(name) {
  return name.startsWith('file:') ? require('url').fileURLToPath(name) : name;
}

/** @param {string} file @param {number} line @param {number} column both from 1 @returns {[string, number]} */
function inSource(file, line, column) {
  const mapped = isTypeScript(file) ? require('./typescript').sourceLine(file, line, column) : line;
  return [requiredFiles.get(file) || file, mapped || line];
}

/** The innermost frame of the error's stack that is in the program's own code. @param {any} error */
function raisedAt(error) {
  const stack = error && typeof error.stack === 'string' ? error.stack : '';
  for (const text of stack.split('\n')) {
    const frame = /^\s+at (?:async )?(?:.*? \()?((?:file:|\/).*?):(\d+):(\d+)\)?$/.exec(text);
    if (frame && isOwnFile(fileOf(frame[1]))) return inSource(fileOf(frame[1]), Number(frame[2]), Number(frame[3]));
  }
  return null;
}

/**
 * Node puts the place of a syntax error above the stack, but for an ES module it only prints it.
 * @param {Error} error @param {string} file
 */
function syntaxErrorAt(error, file) {
  const heading = (/** @type {unknown} */ text) => /^((?:file:|\/).*):(\d+)\n/.exec(String(text));
  const check = () => require('child_process').spawnSync(process.execPath, ['--check', file]).stderr;
  const found = heading(error.stack) || (!raisedAt(error) && !isTypeScript(file) && heading(check()));
  return found && inSource(fileOf(found[1]), Number(found[2]), 1);
}

/**
 * The `error` of a `$hello` to a program that did not load.
 * @param {any} thrown @param {string} name what was loading
 */
function loadError(thrown, name) {
  /** @type {any} */
  const error = thrown instanceof Error ? thrown : { name: typeof thrown, message: String(thrown) };
  if (error.placed) return { type: error.name, message: error.message };
  const place = (error instanceof SyntaxError && syntaxErrorAt(error, name)) || raisedAt(error);
  const [cause] = error.message.split('\nRequire stack:');
  return { type: error.name, message: `${place ? place.join(':') : name}: ${cause}` };
}

module.exports = { fileOf, inSource, raisedAt, loadError };
