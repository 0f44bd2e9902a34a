// Tells which of the setup's externals a module specifier stands for.
'use strict';

const path = require('path');
const { setup, root, isOwnFile } = require('./setup');

/**
 * An external, and the keys that lead to it in the module.
 * @typedef {{external: import('./setup').External, keys: string[]}} Match
 */

/** @param {string} name */
function bare(name) {
  return name.replace(/^node:|^(?:\.\.?\/)+/, '').replace(/(?:\/index)?\.[cm]?[jt]s$/, '');
}

/**
 * A file of the project answers to its path from the root, to its own name, and to the way it is imported.
 * @param {string} request @param {string} parent the file that imports it
 * @returns {Match[]}
 */
function externalsOf(request, parent) {
  const names = [bare(request)];
  if (/^\.{0,2}\//.test(request)) {
    if (!isOwnFile(parent)) return [];
    const fromRoot = bare(path.relative(root, path.resolve(path.dirname(parent), request)));
    names.push(fromRoot, path.basename(fromRoot));
  }
  /** @type {Match[]} */
  const matches = [];
  for (const external of setup.externals) {
    const target = bare(external.target).replace(/::/g, '.');
    const name = names.find((each) => target === each || target.startsWith(`${each}.`));
    if (name !== undefined) matches.push({ external, keys: target.slice(name.length).split('.').slice(1) });
  }
  return matches;
}

/** Whether the request answers for externals, so that they need not be installed. */
const answered = setup.output === null && !setup.live;

module.exports = { externalsOf, answered };
