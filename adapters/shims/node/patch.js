// Puts wrappers among a module's exports. An object that refuses, as frozen exports and a transpiler's getters do,
// is replaced in its own holder by a copy that has the wrapper.
'use strict';

const { types } = require('util');
const { unwrapped } = require('./functions');
const { read, ownerOf } = require('./targets');

/** @param {any} object @param {string} key @param {PropertyDescriptor} replacement */
function copyWith(object, key, replacement) {
  const members = /** @type {Record<string, PropertyDescriptor>} */ (Object.getOwnPropertyDescriptors(object));
  // A namespace's members look like values, but follow the module's variables.
  for (const name of types.isModuleNamespaceObject(object) ? Object.keys(members) : []) {
    members[name] = { enumerable: true, get: () => object[name] };
  }
  members[key] = replacement;
  const copy = Object.create(Object.getPrototypeOf(object), members);
  return Object.isExtensible(object) ? copy : Object.preventExtensions(copy);
}

/**
 * Returns the holder, or its copy.
 * @param {any} holder @param {string} key @param {(found: PropertyDescriptor) => PropertyDescriptor} change
 */
function redefine(holder, key, change) {
  const owner = ownerOf(holder, key);
  const replacement = change(/** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(owner, key)));
  if (!types.isModuleNamespaceObject(owner) && Reflect.defineProperty(owner, key, replacement)) return holder;
  return owner === holder && typeof holder === 'object' ? copyWith(holder, key, replacement) : holder;
}

/** @param {any} value @returns {(found: PropertyDescriptor) => PropertyDescriptor} */
function holding(value) {
  return (found) => {
    const { get } = found;
    if (!get) return { ...found, value };
    return { ...found, get() {
      const now = get.call(this);
      return typeof value === 'function' && unwrapped(now) !== unwrapped(value) ? now : value;
    } };
  };
}

/**
 * @param {any} holder @param {string[]} keys @param {(found: PropertyDescriptor) => PropertyDescriptor} change
 * @returns {any}
 */
function patch(holder, [key, ...rest], change) {
  if (rest.length === 0) return redefine(holder, key, change);
  const inner = read(holder, key);
  const patched = patch(inner, rest, change);
  return patched === inner ? holder : redefine(holder, key, holding(patched));
}

/**
 * Puts a wrapper at a place, and under every other top-level name of the same function.
 * @param {import('./targets').Place[]} places @param {import('./targets').Place} place @param {Function} wrapper
 */
function replaceFunction(places, place, wrapper) {
  const aliases = places.filter(({ value }) => unwrapped(value) === unwrapped(wrapper));
  for (const { box, keys } of [place, ...aliases]) {
    if (keys.reduce(read, box) !== wrapper) patch(box, keys, holding(wrapper));
  }
}

module.exports = { patch, holding, replaceFunction };
