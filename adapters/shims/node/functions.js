// What a function's source text tells: whether it is a class, and what its parameters are called.
'use strict';

const { tokens, isName } = require('./tokens');

const { toString } = Function.prototype;

/** The function that each of the shim's wrappers stands for. @type {WeakMap<object, Function>} */
const originals = new WeakMap();

/** @param {any} value */
function unwrapped(value) {
  return originals.get(value) || value;
}

/** @param {Function} fn @returns {string} */
function sourceOf(fn) {
  try {
    return toString.call(unwrapped(fn));
  } catch {
    return ''; // Node 10 has no text for a proxy.
  }
}

/** @param {Function} fn */
function isNative(fn) {
  return sourceOf(fn).endsWith('{ [native code] }');
}

/** Constructor functions count if they have methods, or a capital and a use for `this`. @param {any} fn */
function isClass(fn) {
  if (typeof fn !== 'function' || !fn.prototype) return false;
  const source = sourceOf(fn);
  if (/^class\b/.test(source)) return true;
  if (Object.getOwnPropertyNames(fn.prototype).some((key) => key !== 'constructor')) return true;
  return /^[A-Z]/.test(fn.name) && /\bthis\b/.test(source);
}

/**
 * The positional parameters; one that is destructured is named by its position.
 * @param {Function} fn
 * @returns {string[]}
 */
function parametersOf(fn) {
  const source = sourceOf(fn);
  const inClass = /^class\b/.test(source) && Boolean(fn.prototype);
  const outside = inClass ? 1 : 0;
  /** @type {string[] | null} */
  let names = null;
  let previous = '';
  for (const { text, depth } of tokens(source)) {
    if (names === null) {
      if (!inClass && text === '=>') return [previous];
      if (text === '(' && depth === outside && (!inClass || previous === 'constructor')) names = [];
    } else if (depth === outside) {
      return names;
    } else if (depth === outside + 1 && (previous === '(' || previous === ',') && !')]}'.includes(text)) {
      if (text !== '...') names.push(isName(text) ? text : `arg${names.length}`);
    }
    previous = text;
  }
  const parent = Object.getPrototypeOf(fn);
  return inClass && parent.prototype ? parametersOf(parent) : [];
}

/**
 * The members that a class gives each instance as it is made, and whether each is a function.
 * @param {Function} fn
 * @returns {Map<string, boolean>}
 */
function fieldsOf(fn) {
  const fields = new Map();
  const source = sourceOf(fn);
  const inClass = /^class\b/.test(source);
  const all = Array.from(tokens(source));
  all.forEach(({ text, depth }, index) => {
    const [before, after] = [all[index - 1], all[index + 1]];
    if (index < 2 || !after || after.text !== '=' || !isName(text)) return;
    const declared = inClass && depth === 1 && before.text !== 'static';
    if (!declared && !(before.text === '.' && all[index - 2].text === 'this')) return;
    const value = source.slice(after.at + 1, after.at + 400);
    fields.set(text, /^\s*(?:async\b\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*=>)/.test(value));
  });
  return fields;
}

module.exports = { originals, unwrapped, sourceOf, isNative, isClass, parametersOf, fieldsOf };
