// An external can hand out an object in more ways than can be followed. So, as its files load, each function that
// has an operation's name gets a first statement that notices a call from outside, which no wrapper has caught.
'use strict';

const fs = require('fs');
const path = require('path');
const { externalsOf } = require('./external_names');
const { setup, root, requiredFiles, isOwnFile } = require('./setup');
const { tokens, isName } = require('./tokens');

/** @typedef {import('./tokens').Token} Token */

/** The global through which the statement reaches externals.js. */
const GUARD = '__understudyGuard';
const KEYWORD = /^(?:if|for|while|switch|catch|with|function)$/;
/** @type {Map<string, import('./setup').External[]>} */
const owners = new Map();

/** @param {string} file */
function findOwners(file) {
  if (requiredFiles.has(file) || file.startsWith(__dirname + path.sep)) return [];
  const installed = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file);
  if (installed) {
    const name = installed[1].replace(/\.[cm]?js$/, '');
    return setup.externals.filter(({ target }) => target.startsWith(name) && !/^[\w-]/.test(target.slice(name.length)));
  }
  // In the project, the other classes of a file that holds an external class are the program's.
  const found = [];
  for (let part = file; isOwnFile(part); part = path.dirname(part)) {
    const isModule = part === file || ['index.js', 'package.json'].some((name) => fs.existsSync(path.join(part, name)));
    const matches = isModule ? externalsOf(part, path.join(root, 'index.js')) : [];
    found.push(...matches.filter(({ keys }) => keys.length === 0).map(({ external }) => external));
  }
  return found;
}

/** The externals that the file is a part of. @param {string} file */
function ownersOf(file) {
  const known = owners.get(file) || findOwners(file);
  owners.set(file, known);
  return known;
}

/** @param {Token[]} all @param {number} at an opening bracket @returns {number} the token after its closing one */
function past(all, at) {
  let end = at + 1;
  while (end < all.length && all[end].depth > all[at].depth) end++;
  return end + 1;
}

/**
 * If the name at `at` is that of a function that is defined there: its body's first token, and what its arguments are.
 * @param {Token[]} all @param {number} at
 */
function definitionAt(all, at) {
  const text = (/** @type {number} */ index) => all[index] ? all[index].text : '';
  if (text(at + 1) === ':' && !/^[{,]$/.test(text(at - 1))) return null;
  let next = at + 1;
  const assigned = text(next) === ':' || text(next) === '=';
  if (assigned) next += text(next + 1) === 'async' ? 2 : 1;
  const keyword = assigned && text(next) === 'function';
  if (keyword) next += text(next + 1) === '(' ? 1 : 2;
  const end = text(next) === '(' ? past(all, next) : next + 1;
  if (assigned && !keyword) {
    if (text(end) !== '=>') return null;
    const parameters = all.slice(next, end).map((token) => token.text).join('').replace(/^\(|\)$/g, '');
    // A pattern has taken the arguments apart, so a value that cannot be stored stands for them.
    return { body: end + 1, args: /^[\w$,.]*$/.test(parameters) ? `[${parameters}]` : '[new WeakMap()]' };
  }
  const isOther = !assigned && /^(?:get|set|extends|new|\.|\?\.)$/.test(text(at - 1));
  return text(next) === '(' && text(end) === '{' && !isOther ? { body: end, args: 'arguments' } : null;
}

/** The source with those statements. No line moves. @param {string} source @param {string} file */
function guarded(source, file) {
  const externals = ownersOf(file).filter(({ operations }) => (operations || []).some((name) => source.includes(name)));
  const all = externals.length === 0 ? [] : Array.from(tokens(source));
  /** @type {[number, string][]} */
  const insertions = [];
  all.forEach(({ text }, at) => {
    const external = externals.find(({ operations }) => (operations || []).includes(text));
    const found = external && isName(text) && !KEYWORD.test(text) && definitionAt(all, at);
    if (!external || !found || found.body + 1 >= all.length) return;
    const own = at > 0 && /^(?:function|const|let|var)$/.test(all[at - 1].text) ? text : `this.${text}`;
    const number = setup.externals.indexOf(external);
    const test = `typeof ${GUARD} === 'object' && ${GUARD}.standIn(${number}, '${text}', () => [${own}, this])`;
    const call = `${GUARD}.call(${found.args})`;
    const [first, second] = all.slice(found.body, found.body + 2);
    const after = /^.use strict.$/.test(second.text) ? second : first;
    insertions.push(first.text === '{' ? [after.at + after.text.length, `;if (${test}) return ${call};`]
      : [first.at, `${test} ? ${call} : `]);
  });
  return insertions.sort((a, b) => b[0] - a[0])
    .reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), source);
}

module.exports = { GUARD, ownersOf, guarded };
