// Measures the program's own code with V8's block coverage. It starts as this file loads, before the program does.
'use strict';

const { readFileSync } = require('fs');
const { Session } = require('inspector');
const path = require('path');
const { setFlagsFromString } = require('v8');
const frames = require('./frames');
const { fileOf, raisedAt } = require('./origins');
const { ScriptCoverage } = require('./script_coverage');
const { root, requiredFiles, isOwnFile, isTypeScript } = require('./setup');

const session = new Session();
/** By V8's id; null for a script that is not the program's. @type {Map<string, ScriptCoverage | null>} */
const scripts = new Map();
/** @type {Map<string, ScriptCoverage>} */
const files = new Map();
/** Whether V8's counters hold nothing of an earlier call. */
let clean = false;

/** A session on its own thread answers at once. @param {string} method @param {object} parameters @returns {any} */
function post(method, parameters = {}) {
  let result;
  let failure;
  session.post(method, parameters, (error, value) => {
    failure = error;
    result = value;
  });
  if (failure) throw failure;
  return result;
}

/** @param {import('inspector').Profiler.ScriptCoverage} script as it is first reported, with its top level */
function open({ url, functions }) {
  const file = fileOf(url);
  if (!isOwnFile(file) || file.endsWith('[understudy]')) return null;
  const typescript = isTypeScript(file) && process.env.UNDERSTUDY_TYPESCRIPT ? require('./typescript') : null;
  let code = typescript ? typescript.compilation(file).code : readFileSync(file, 'utf8');
  // Some versions of Node cut off a byte order mark or a #! line, and the offsets count from there.
  const cut = code.replace(/^\ufeff?(?:#!.*)?/, '');
  if (functions[0].ranges[0].endOffset <= cut.length) code = cut;
  const covered = new ScriptCoverage(path.relative(root, file), code,
    (line, column) => typescript ? typescript.sourceLine(file, line, column) : line);
  files.set(requiredFiles.get(file) || file, covered);
  return covered;
}

/** Returns the pieces that ran since the last time. */
function collect() {
  /** @type {number[]} */
  const pieces = [];
  frames.within(frames.ASIDE, () => {
    for (const script of post('Profiler.takePreciseCoverage').result) {
      if (!scripts.has(script.scriptId)) scripts.set(script.scriptId, open(script));
      const covered = scripts.get(script.scriptId);
      if (covered) covered.add(script.functions, pieces);
    }
  });
  clean = true;
  return pieces;
}

/** @param {boolean} covered whether the call that starts asks for its coverage */
function begin(covered) {
  if (covered && !clean) collect();
  clean = false;
}

/** The `coverage` and `raised_at` of the call that has just ended. @param {any} thrown */
function members(thrown) {
  const pieces = collect();
  const place = raisedAt(thrown);
  return (pieces.length ? `,"coverage":[${pieces}]` : '') + (place ? `,"raised_at":${JSON.stringify(place)}` : '');
}

/** The reply to `$coverage`. */
function missed() {
  collect();
  /** @type {Record<string, object>} */
  const report = {};
  for (const [file, covered] of files) report[file] = covered.missed();
  return report;
}

// The program's own frame may lie below many of a library's.
Error.stackTraceLimit = 50;
// Optimised code does not count its calls, and V8 reports no function that seems uncalled.
setFlagsFromString(parseInt(process.versions.node, 10) < 20 ? '--no-opt' : '--no-opt --no-maglev');
session.connect();
post('Profiler.enable');
post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });

module.exports = { begin, members, missed };
