// The setup file that UNDERSTUDY_SETUP names (docs/shims.md), and which files it makes the program's own.
'use strict';

const fs = require('fs');
const path = require('path');

/**
 * @typedef {{target: string | null, operations: string[] | null}} Selection
 * @typedef {Selection & {state: string[], stateful: boolean}} Subject
 * @typedef {Selection & {target: string}} External
 * @type {{root: string, require: string[], subjects: Record<string, Subject>, externals: External[],
 *         live: boolean, coverage: boolean, output: string | null, probed?: Record<string, string>}}
 */
const setup = JSON.parse(fs.readFileSync(String(process.env.UNDERSTUDY_SETUP), 'utf8'));

/** Node names modules by their real paths. @param {string} file */
function realPath(file) {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}

const root = realPath(setup.root);
const requiredPaths = setup.require.filter((name) => path.isAbsolute(name));

/** The required files, from real path to the path that the user knows; installed modules join as they are found. */
const requiredFiles = new Map(requiredPaths.map((file) => [realPath(file), file]));

/** The folder of the installed package that holds the file, if one does. @param {string} file */
function packageOf(file) {
  const match = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+\//.exec(file);
  return match && match[0];
}

/** Whether it is required, in a package that is, or below the root and not installed there. @param {string} file */
function isOwnFile(file) {
  if (requiredFiles.has(file)) return true;
  const home = packageOf(file);
  if (home && [...requiredFiles.keys()].some((required) => packageOf(required) === home)) return true;
  if (!file.startsWith(path.join(root, path.sep)) || file.startsWith(__dirname + path.sep)) return false;
  return !file.slice(root.length).split(path.sep).includes('node_modules');
}

/** The source to run in place of the file's own, if there is one. @param {string} file */
function probedSource(file) {
  return setup.probed && setup.probed[file] ? fs.readFileSync(setup.probed[file], 'utf8') : null;
}

/** @param {string} file */
function isTypeScript(file) {
  return /\.[cm]?ts$/.test(file);
}

/** Whether Node takes the file for an ES module without looking inside it. @param {string} file */
function isDeclaredModule(file) {
  if (/\.[cm][jt]s$/.test(file)) return /\.m[jt]s$/.test(file);
  for (let folder = path.dirname(file); ; folder = path.dirname(folder)) {
    const manifest = path.join(folder, 'package.json');
    if (fs.existsSync(manifest)) return /"type"\s*:\s*"module"/.test(fs.readFileSync(manifest, 'utf8'));
    if (folder === path.dirname(folder)) return false;
  }
}

/** Newer versions of Node also go by the syntax. @param {string} file */
function isModule(file) {
  if (isDeclaredModule(file)) return true;
  if (/\.c[jt]s$/.test(file) || !fs.existsSync(file)) return false;
  const source = fs.readFileSync(file, 'utf8');
  return /^(?:export|import)\b/m.test(source) && require('./declarations').hasModuleSyntax(source);
}

module.exports = { setup, root, realPath, requiredFiles, isOwnFile, probedSource, isTypeScript, isModule };
