// Finds targets and their operations among a module's exports. Serving and recording share it, so that they agree.
'use strict';

const path = require('path');
const { unwrapped, isNative, isClass, fieldsOf } = require('./functions');

/**
 * A value, and the keys that lead to it from `box`, whose `exports` is the module. A hidden name is found, not listed.
 * @typedef {{name: string, box: {exports: any}, keys: string[], value: any, hidden?: boolean}} Place
 * A `field` exists only on instances, and a `getter` has no `value`.
 * @typedef {Place & {holder: any, kind: 'function' | 'getter' | 'field', onInstance: boolean}} Operation
 * @typedef {{place: Place | null, isClass: boolean, operations: Operation[]}} Target
 */

const OF_EVERY_FUNCTION = /^(?:length|name|prototype|arguments|caller|super_)$/;

/** @param {any} value */
function isObject(value) {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

/** @param {string} name */
function splitName(name) {
  return name.split(/\.|::/);
}

/** @param {any} holder @param {string} key */
function read(holder, key) {
  try {
    return holder[key];
  } catch {
    return undefined; // a lazy export that cannot load, or one not yet initialised
  }
}

/** The object that has the last of the keys. @param {any} start @param {string[]} keys */
function holderAt(start, keys) {
  return keys.slice(0, -1).reduce(read, start);
}

/** The object in the prototype chain that has the key, or null. @param {any} object @param {string} key */
function ownerOf(object, key) {
  while (object !== null && !Object.getOwnPropertyDescriptor(object, key)) object = Object.getPrototypeOf(object);
  return object;
}

/** @param {any} parent a prototype, or the class that a class extends */
function isBuiltIn(parent) {
  const own = Object.getOwnPropertyDescriptor(parent, 'constructor');
  const made = typeof parent === 'function' ? parent : own && own.value;
  if (typeof made !== 'function') return false;
  if (isNative(made) || made === require('events')) return true;
  return /^(?:Stream|Readable|Writable|Duplex|Transform|PassThrough)$/.test(made.name) &&
    made === read(require('stream'), made.name);
}

/** The object and what it inherits from the user's code. @param {any} object */
function lineage(object) {
  const chain = [object];
  const { getPrototypeOf } = Object;
  for (let next = getPrototypeOf(object); next !== null && !isBuiltIn(next); next = getPrototypeOf(next)) {
    chain.push(next);
  }
  return chain;
}

/** @param {any} object @returns {string[]} */
function keysOf(object) {
  const implicit = typeof object === 'function' ? OF_EVERY_FUNCTION : /^constructor$/;
  const keys = new Set();
  for (const owner of lineage(object)) Object.getOwnPropertyNames(owner).forEach((key) => keys.add(key));
  return Array.from(keys).filter((key) => !implicit.test(key) && key !== '__esModule' && key !== 'module.exports');
}

/** Transpilers make up names for an anonymous default export. @param {Function} fn */
function ownName({ name }) {
  return typeof name === 'string' && !/^(?:|_?default(?:_\d+)?|\w+_default)$/.test(name) ? name : 'default';
}

/**
 * The top-level names of a module. What it exports as a whole, or by default, lends its own name and its members.
 * @param {{exports: any}} box
 * @param {string} file
 * @returns {Place[]}
 */
function topLevel(box, file) {
  /** @type {Place[]} */
  const places = [];
  const add = (/** @type {string[]} */ keys, /** @type {any} */ whole) => {
    if (typeof whole === 'function') {
      const known = places.some((place) => place.value === whole && !place.hidden);
      places.push({ name: ownName(whole), box, keys, value: whole, hidden: known });
    }
    for (const key of typeof whole === 'function' ? Object.keys(whole) : keysOf(whole)) {
      const value = read(whole, key);
      const hidden = key === 'default' && !(typeof value === 'function' && ownName(value) === key);
      places.push({ name: key, box, keys: [...keys, key], value, hidden });
    }
  };
  const { exports } = box;
  if (!isObject(exports)) return places;
  add(['exports'], exports);
  const byDefault = read(exports, 'default');
  if (isObject(byDefault) && byDefault !== exports) add(['exports', 'default'], byDefault);
  const { name: stem, dir } = path.parse(file);
  for (const name of ['default', stem === 'index' ? path.basename(dir) : stem]) {
    places.push({ name, box, keys: ['exports'], value: exports, hidden: true });
  }
  return places;
}

/** @param {Place | undefined} from @param {string[]} keys @returns {Place | undefined} */
function descend(from, keys) {
  return keys.reduce((place, key) => {
    const value = place && isObject(place.value) ? read(place.value, key) : undefined;
    return place && value !== undefined ? { name: key, box: place.box, keys: [...place.keys, key], value } : undefined;
  }, from);
}

/** @param {Place[]} places @param {string[]} keys */
function findPlace(places, [first, ...rest]) {
  return descend(places.find((place) => place.name === first), rest);
}

/** @param {Place} place @param {string} name @returns {Operation} */
function topLevelOperation({ box, keys, value }, name) {
  return { name, box, keys, value, holder: holderAt(box, keys), kind: 'function', onInstance: false };
}

/** @param {Place | undefined} parent @param {string} key @param {string} name @returns {Operation[]} */
function memberOperations(parent, key, name) {
  if (!parent || !isObject(parent.value)) return [];
  const { box, value: holder } = parent;
  const onInstance = parent.name === 'prototype';
  const owner = ownerOf(holder, key);
  const found = owner && Object.getOwnPropertyDescriptor(owner, key);
  if (!found || (!found.get && !('value' in found))) return [];
  // A transpiled module has getters where it means functions.
  const kind = found.get && !read(holder, '__esModule') ? 'getter' : 'function';
  const value = kind === 'getter' ? undefined : read(holder, key);
  return [{ name, box, keys: [...parent.keys, key], value, holder, kind, onInstance }];
}

/** @param {Operation} operation */
function isPublic({ name, kind, value, hidden }) {
  if (hidden || name.startsWith('_')) return false;
  return kind !== 'function' || (typeof value === 'function' && !isClass(value));
}

/**
 * The public and the listed operations of a target.
 * @param {Place[]} places the top level
 * @param {Place | null} place the target, or null for the top level
 * @param {string[] | null} listed
 * @returns {Target}
 */
function describe(places, place, listed) {
  const ofClass = place !== null && isClass(place.value);
  /** @type {Operation[]} */
  const all = [];
  if (place === null) {
    const first = new Map(places.slice().reverse().map((each) => [each.name, each]));
    for (const each of places) {
      if (first.get(each.name) === each) all.push({ ...topLevelOperation(each, each.name), hidden: each.hidden });
    }
  } else {
    const parents = ofClass ? [/** @type {Place} */ (descend(place, ['prototype'])), place] : [place];
    for (const parent of parents) {
      const keys = new Set([...keysOf(parent.value), ...(listed || [])]);
      for (const key of keys) all.push(...memberOperations(parent, key, key));
    }
    for (const made of ofClass ? lineage(unwrapped(place.value)) : []) {
      for (const [name, callable] of fieldsOf(made)) {
        if (all.some((each) => each.name === name)) continue;
        const field = topLevelOperation({ ...place, value: undefined }, name);
        all.push({ ...field, kind: 'field', onInstance: true, hidden: !callable });
      }
    }
  }
  const operations = all.filter((each) => isPublic(each) || (listed !== null && listed.includes(each.name)));
  for (const name of listed || []) {
    if (operations.some((each) => each.name === name)) continue;
    const keys = splitName(name);
    const key = /** @type {string} */ (keys.pop());
    const inTarget = place ? memberOperations(descend(place, keys), key, name) : [];
    const atTop = keys.length ? undefined : findPlace(places, [key]);
    if (inTarget.length) operations.push(...inTarget);
    else if (atTop) operations.push(topLevelOperation(atTop, name));
    else operations.push(...memberOperations(findPlace(places, keys), key, name));
  }
  return { place, isClass: ofClass, operations };
}

/** @param {Place[]} places @param {import('./setup').Selection} selection @returns {Target | null} */
function findTarget(places, { target, operations }) {
  const place = target === null ? null : findPlace(places, splitName(target));
  return place === null || (place && isObject(place.value)) ? describe(places, place, operations) : null;
}

/** The operations that the setup asks to observe. @param {Target} target @param {string[] | null} listed */
function chosen({ operations }, listed) {
  return operations.filter(({ name }) => listed === null || listed.includes(name));
}

module.exports = {
  isObject, splitName, read, holderAt, ownerOf, lineage, topLevel, descend, findPlace, describe, findTarget, chosen,
};
