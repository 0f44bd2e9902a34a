// The fast path for values that JSON.stringify writes exactly: telling them from the rest, and noticing that a call
// changed one. A copy is a tape: the value's parts in the order of a walk, in one flat array.
'use strict';

const { getPrototypeOf } = Object;
const { isArray } = Array;
const MAX_DEPTH = 200;
const END = Symbol('end of record');

// Jest runs each test file in a realm with prototypes of its own.
const OBJECT = Object.prototype;
const ARRAY = Array.prototype;
let guestObject = OBJECT;
let guestArray = ARRAY;

/** @param {any} realm a global object */
function admitRealm(realm) {
  guestObject = realm.Object.prototype;
  guestArray = realm.Array.prototype;
}

/** @param {any} value */
function isPlainScalar(value) {
  if (typeof value === 'string') return true;
  if (typeof value !== 'number') return value === true || value === false || value === null;
  return value === 0 ? 1 / value > 0 : value <= Number.MAX_SAFE_INTEGER && value >= Number.MIN_SAFE_INTEGER;
}

/**
 * Copies a plain array or record to the tape, and returns where the copy ends; -1 for anything else.
 * @param {any} value @param {any[]} tape @param {number} at @param {number} depth
 * @returns {number}
 */
function copy(value, tape, at, depth) {
  if (typeof value !== 'object' || depth >= MAX_DEPTH || value.toJSON !== undefined) return -1;
  const prototype = getPrototypeOf(value);
  tape[at++] = value;
  if (isArray(value)) {
    if (prototype !== ARRAY && prototype !== guestArray) return -1;
    tape[at++] = value.length;
    for (let index = 0; index < value.length; index++) {
      const item = value[index];
      if (isPlainScalar(item)) tape[at++] = item;
      else if ((at = copy(item, tape, at, depth + 1)) < 0) return -1;
    }
    return at;
  }
  if (prototype !== OBJECT && prototype !== guestObject) return -1;
  for (const key in value) {
    if (key.charCodeAt(0) === 36) return -1; // "$" may start a tag
    tape[at++] = key;
    const item = value[key];
    if (isPlainScalar(item)) tape[at++] = item;
    else if ((at = copy(item, tape, at, depth + 1)) < 0) return -1;
  }
  tape[at++] = END;
  return at;
}

/**
 * Returns where the copy at `at` ends if the value still has the very parts that were copied, else -1.
 * @param {any} value @param {any[]} tape @param {number} at
 * @returns {number}
 */
function compare(value, tape, at) {
  if (tape[at++] !== value) return -1;
  if (typeof value !== 'object' || value === null) return value === 0 && 1 / value < 0 ? -1 : at;
  if (isArray(value)) {
    if (tape[at++] !== value.length) return -1;
    for (let index = 0; index < value.length && at >= 0; index++) at = compare(value[index], tape, at);
    return at;
  }
  for (const key in value) {
    if (tape[at++] !== key || (at = compare(value[key], tape, at)) < 0) return -1;
  }
  return tape[at] === END ? at + 1 : -1;
}

/** The value that was copied to the start of the tape. @param {any[]} tape */
function restore(tape) {
  let at = 0;
  /** @returns {any} */
  const next = () => {
    const part = tape[at++];
    if (typeof part !== 'object' || part === null) return part;
    if (isArray(part)) return Array.from({ length: tape[at++] }, next);
    const record = Object.create(null);
    for (let key = tape[at++]; key !== END; key = tape[at++]) record[key] = next();
    return record;
  };
  return next();
}

/** @type {any[]} */
const scratch = [];

/** @param {any} value */
function isPlain(value) {
  return isPlainScalar(value) || copy(value, scratch, 0, 0) >= 0;
}

module.exports = { MAX_DEPTH, admitRealm, isPlainScalar, isPlain, copy, compare, restore };
