// Reads an ES module's import and export declarations without running it.
'use strict';

const { tokens, isName, endsOperand } = require('./tokens');

/** @typedef {import('./tokens').Token} Token */

/** @param {Token[]} all @param {string} keyword @returns {number[]} where each declaration starts */
function declarations(all, keyword) {
  /** @type {number[]} */
  const starts = [];
  all.forEach(({ text, depth }, at) => {
    if (text !== keyword || depth > 0 || (at > 0 && all[at - 1].text === '.')) return;
    if (all[at + 1] && !/^[(.=:]$/.test(all[at + 1].text)) starts.push(at);
  });
  return starts;
}

/** The `a as b` pairs of the braces that open at `at`, and where they end. @param {Token[]} all @param {number} at */
function clause(all, at) {
  let end = at + 1;
  while (end < all.length && all[end].depth > 0) end++;
  const inside = all.slice(at + 1, end).map(({ text }) => text).join(' ');
  const entries = inside.split(',').map((entry) => entry.trim().split(' '));
  const pairs = entries.filter((words) => words.length % 2 === 1 && words.every(isName));
  return { pairs: pairs.map((words) => [words[0], words[words.length - 1]]), end };
}

/** The names that the `const`, `let` or `var` at `at` declares. @param {Token[]} all @param {number} at */
function variables(all, at) {
  const names = [];
  let inPattern = true;
  for (let index = at + 1; index < all.length; index++) {
    const { text, depth, startsLine } = all[index];
    const before = all[index - 1].text;
    const newStatement = startsLine && isName(text) && index > at + 1 && (endsOperand(before) || before === '}');
    if (depth === 0 && (text === ';' || newStatement)) break;
    if (depth === 0 && (text === '=' || text === ',')) inPattern = text === ',';
    const after = index + 1 < all.length ? all[index + 1].text : ';';
    const isBound = depth === 0 ? index === at + 1 || before === ',' : /^[,}\]=]$/.test(after) && before !== '=';
    if (inPattern && isName(text) && isBound) names.push(text);
  }
  return names;
}

/** Whether a variable may get a new value after the module has run. @param {Token[]} all @param {string} name */
function isReassigned(all, name) {
  const declared = all.some(({ text, depth }, at) =>
    depth === 0 && (text === 'let' || text === 'var') && variables(all, at).includes(name));
  return declared && all.some(({ text, depth }, at) => {
    if (text !== name || depth === 0 || /^(?:\.|let|var|const)$/.test(all[at - 1].text)) return false;
    const after = all[at + 1] ? all[at + 1].text : '';
    // TypeScript fills an enum or a namespace through `Name || (Name = {})`.
    if (after === '=' && all[at - 2].text === '||') return false;
    return /^(?:\+\+|--)$/.test(all[at - 1].text) || /^(?:\+\+|--|(?:[-+*/%&|^]|&&|\|\||\?\?)?=)$/.test(after);
  });
}

/**
 * The exported names that keep their value, and the modules whose exports are passed on with `export *`.
 * @param {string} source
 */
function exportsOf(source) {
  const all = Array.from(tokens(source));
  const word = (/** @type {number} */ at) => at < all.length ? all[at].text : '';
  /** @type {string[][]} */
  const pairs = [];
  const passedOn = [];
  for (let at of declarations(all, 'export')) {
    while (/^(?:export|async|abstract)$/.test(word(at))) at++;
    if (word(at) === 'default') pairs.push(['', 'default']);
    else if (word(at) === '{') pairs.push(...clause(all, at).pairs);
    else if (word(at) === '*' && word(at + 1) === 'from') passedOn.push(word(at + 2).slice(1, -1));
    else if (word(at) === '*') pairs.push(['', word(at + 2)]);
    else if (/^(?:function|class)$/.test(word(at))) pairs.push(['', word(word(at + 1) === '*' ? at + 2 : at + 1)]);
    else if (/^(?:const|let|var)$/.test(word(at))) pairs.push(...variables(all, at).map((name) => [name, name]));
  }
  const mayChange = all.some(({ text, depth }) => depth === 0 && (text === 'let' || text === 'var'));
  const constant = pairs.filter(([local]) => !(mayChange && local && isReassigned(all, local)));
  return { names: constant.map(([, name]) => name).filter(isName), passedOn };
}

/** The names that the source imports from a module. @param {string} source @param {string} specifier */
function importsOf(source, specifier) {
  const all = Array.from(tokens(source));
  const names = [];
  for (const start of [...declarations(all, 'import'), ...declarations(all, 'export')]) {
    const at = all[start + 2] && all[start + 2].text === ',' ? start + 3 : start + 1;
    if (!all[at] || all[at].text !== '{') continue;
    const { pairs, end } = clause(all, at);
    if (all[end + 2] && all[end + 2].text.slice(1, -1) === specifier) names.push(...pairs.map(([name]) => name));
  }
  return names;
}

/** @param {string} source */
function hasModuleSyntax(source) {
  const all = Array.from(tokens(source));
  return declarations(all, 'import').length + declarations(all, 'export').length > 0;
}

module.exports = { exportsOf, importsOf, hasModuleSyntax };
