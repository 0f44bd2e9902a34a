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
  const keyword = all.find(({ text, depth }, at) =>
    depth === 0 && (text === 'let' || text === 'var') && variables(all, at).includes(name));
  if (keyword === undefined) return false;
  // Bundlers declare functions and classes with `var`, under short names that inner scopes use again.
  const isBundled = keyword.text === 'var' && all.some(({ text, depth }, at) => depth === 0 && text === name &&
    /^= (?:class|function|async|\(|\S+ =>)(?: |$)/.test(all.slice(at + 1, at + 4).map((each) => each.text).join(' ')));
  return !isBundled && all.some(({ text, depth }, at) => {
    if (text !== name || depth === 0 || /^(?:\.|let|var|const)$/.test(all[at - 1].text)) return false;
    const after = all[at + 1] ? all[at + 1].text : '';
    // TypeScript fills an enum or a namespace through `Name || (Name = {})`.
    if (after === '=' && all[at - 2].text === '||') return false;
    return /^(?:\+\+|--)$/.test(all[at - 1].text) || /^(?:\+\+|--|(?:[-+*/%&|^]|&&|\|\||\?\?)?=)$/.test(after);
  });
}

/** The name of the function or class declared at `at`, if there is one. @param {Token[]} all @param {number} at */
function declaredName(all, at) {
  const words = all.slice(at, at + 4).map(({ text }) => text).filter((text) => text !== 'async' && text !== '*');
  return /^(?:function|class)$/.test(words[0]) && isName(words[1] || '') && words[1] !== 'extends' ? words[1] : '';
}

/**
 * The exports that keep their value, as pairs of a variable (or '') and its exported name, and the modules whose
 * exports are passed on with `export *`.
 * @param {string} source
 */
function exportsOf(source) {
  const all = Array.from(tokens(source));
  const word = (/** @type {number} */ at) => at < all.length ? all[at].text : '';
  /** @type {string[][]} */
  const found = [];
  const passedOn = [];
  for (const start of declarations(all, 'export')) {
    const at = start + 1;
    if (word(at) === 'default') {
      found.push([declaredName(all, at + 1), 'default']);
    } else if (word(at) === '{') {
      const { pairs, end } = clause(all, at);
      found.push(...pairs.map(([local, name]) => [word(end + 1) === 'from' ? '' : local, name]));
    } else if (word(at) === '*') {
      if (word(at + 1) === 'from') passedOn.push(word(at + 2).slice(1, -1));
      else found.push(['', word(at + 2)]);
    } else {
      const names = /^(?:const|let|var)$/.test(word(at)) ? variables(all, at) : [declaredName(all, at)];
      found.push(...names.map((name) => [name, name]));
    }
  }
  const mayChange = all.some(({ text, depth }) => depth === 0 && (text === 'let' || text === 'var'));
  const pairs = found.filter(([local, name]) => isName(name) && !(mayChange && local && isReassigned(all, local)));
  return { pairs, passedOn };
}

/**
 * The same module, line for line, which at its end takes the exports that it declares from `exchange(exports)`.
 * @param {string} source @param {string} exchange an expression
 */
function withExchangedExports(source, exchange) {
  const all = Array.from(tokens(source));
  let edited = source;
  const overwrite = (/** @type {number} */ from, /** @type {number} */ to, /** @type {string} */ text) => {
    edited = edited.slice(0, from) + text.padEnd(to - from) + edited.slice(to);
  };
  for (const at of declarations(all, 'const')) overwrite(all[at].at, all[at].at + 'const'.length, 'let');
  const pairs = exportsOf(source).pairs.filter(([local]) => local !== '');
  const unnamed = declarations(all, 'export')
    .find((at) => all[at + 1].text === 'default' && !declaredName(all, at + 2));
  if (unnamed !== undefined) {
    overwrite(all[unnamed].at, all[unnamed + 1].at + 'default'.length, 'var _default =');
    pairs.push(['_default', 'default']);
    edited += '\nexport { _default as default };';
  }
  // A name that the module itself imports cannot be assigned.
  const assignments = pairs.map(([local, name]) => `try { ${local} = $exports.${name}; } catch {}`);
  const members = pairs.map(([local, name]) => `${name}: ${local}`);
  return `${edited}\n;{ const $exports = ${exchange}({ ${members} }); ${assignments.join(' ')} }`;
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

module.exports = { exportsOf, withExchangedExports, importsOf, hasModuleSyntax };
