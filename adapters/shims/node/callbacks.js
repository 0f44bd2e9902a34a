// Observes the functions that a test passes to the legacy. The legacy gets a wrapper, the same one each time; between
// calls the test finds its own function wherever it is likely to look.
'use strict';

const frames = require('./frames');
const { originals, unwrapped, isClass } = require('./functions');
const { callbackNumbers } = require('./identities');
const { forward } = require('./outcalls');
const slots = require('./slots');
const { isObject } = require('./targets');

/** @typedef {import('./call').Call} Call @typedef {{holder: any, key: any}[]} Places */

let count = 0;
/** @type {WeakMap<Function, Function>} */
const wrappers = new WeakMap();
/** Where each subject object, or each running call, was given callbacks. @type {WeakMap<object, Places>} */
const given = new WeakMap();

/** @param {any} value */
function isWrapper(value) {
  return typeof value === 'function' && wrappers.get(unwrapped(value)) === value;
}

/** @param {Function} fn */
function wrap(fn) {
  const number = ++count;
  const wrapper = slots.wrapper(fn, {
    apply(target, receiver, args) {
      const call = frames.observing();
      const real = () => Reflect.apply(target, receiver, args);
      return call === null ? real() : forward(call, number, args, real);
    },
    // EventEmitter finds a listener to remove by this member, too.
    get: (target, key) => key === 'listener' && !(key in target) ? target : target[key],
  });
  wrappers.set(fn, wrapper);
  callbackNumbers.set(fn, number).set(wrapper, number);
  return wrapper;
}

/** @param {object} owner @param {any} holder @param {any} key */
function remember(owner, holder, key) {
  const places = given.get(owner) || [];
  if (!places.some((place) => place.holder === holder && place.key === key)) places.push({ holder, key });
  given.set(owner, places);
}

/** Makes a callback of an argument, or of a member of one. @param {Call} call @param {any} holder @param {any} key */
function adopt(call, holder, key) {
  const fn = holder[key];
  // A class is passed to be compared or constructed, which a wrapper would upset.
  if (!callbackNumbers.has(fn) && isClass(fn)) return;
  const wrapper = isWrapper(fn) ? fn : wrappers.get(fn) || wrap(fn);
  call.patient = true;
  if (holder === call.args) {
    holder[key] = wrapper;
  } else {
    slots.swap(holder, key, wrapper);
    remember(call, holder, key);
  }
}

/** Puts the wrappers back for a call on an object that was given callbacks before. @param {Call} call */
function lend(call) {
  for (const { holder, key } of given.get(call.self) || []) {
    const wrapper = wrappers.get(holder[key]);
    if (wrapper) slots.swap(holder, key, wrapper);
  }
}

/** Notes where the call's object may have kept callbacks, and has the originals put there. @param {Call} call */
function reclaim(call) {
  const { self } = call;
  if (!call.patient || !isObject(self)) return;
  for (const { holder, key } of given.get(call) || []) remember(self, holder, key);
  const valuesOf = (/** @type {any} */ holder) => Object.entries(Object.getOwnPropertyDescriptors(holder));
  const records = valuesOf(self).map(([, found]) => found.value)
    .filter((value) => isObject(value) && value.constructor && value.constructor.name === 'Object');
  for (const holder of [self, ...records]) {
    for (const [key, { value }] of valuesOf(holder).filter(([, found]) => isWrapper(found.value))) {
      slots.swap(holder, key, value);
      remember(self, holder, key);
    }
  }
}

/** The arguments of an unobserved method, such as `off`, must match what an observed one kept. @param {any[]} args */
function translate(args) {
  return count === 0 ? args : args.map((value) => wrappers.get(value) || value);
}

/** A result with the test's own functions in place of their wrappers. @param {any} result */
function disclose(result) {
  if (count === 0) return result;
  const own = (/** @type {any} */ value) => isWrapper(value) ? originals.get(value) : value;
  return Array.isArray(result) && result.some(isWrapper) ? result.map(own) : own(result);
}

module.exports = { adopt, lend, reclaim, translate, disclose };
