// Puts the shim's wrappers in place of functions. A wrapper is a proxy, so it keeps the function's name, length and
// members. Where a test has put a mock over a wrapper, the mock is wrapped in turn, but only while calls run.
'use strict';

const { originals, sourceOf } = require('./functions');

/** @typedef {{holder: any, key: string, wrap: (fn: any) => any, expected: any, realm: any}} Guard */

/** @type {Guard[]} */
let guards = [];
/** @type {{holder: any, key: any, original: any, wrapper: any}[]} */
const swaps = [];
let runningCalls = 0;
/** The global object of the test file that Jest is running. @type {any} */
let guest = null;

/** @param {any} fn @param {ProxyHandler<any>} traps */
function wrapper(fn, traps) {
  /** @type {any} */
  const proxy = new Proxy(fn, {
    // The receiver is the function itself, whose getters may read private fields.
    get(target, key, receiver) {
      const value = Reflect.get(target, key, receiver === proxy ? target : receiver);
      const showsSource = key === 'toString' && receiver === proxy && value === target.constructor.toString;
      return showsSource ? () => sourceOf(target) : value;
    },
    construct: (target, args, made) => Reflect.construct(target, args, made === proxy ? target : made),
    ...traps,
  });
  originals.set(proxy, fn);
  return proxy;
}

/**
 * Looks for a mock at `holder[key]` before each call.
 * @param {any} holder @param {string} key @param {Guard['wrap']} wrap
 */
function guard(holder, key, wrap) {
  if (guards.some((each) => each.holder === holder && each.key === key)) return;
  const expected = originals.has(holder[key]) ? holder[key] : undefined;
  guards.push({ holder, key, wrap, expected, realm: guest });
}

/** Wraps `holder[key]` for good, and guards it. @param {any} holder @param {string} key @param {Guard['wrap']} wrap */
function install(holder, key, wrap) {
  if (typeof holder[key] !== 'function') return;
  if (!originals.has(holder[key])) Reflect.set(holder, key, wrap(holder[key]));
  guard(holder, key, wrap);
}

/** Forgets the guards of the test file before. @param {any} realm */
function changeRealm(realm) {
  guest = realm;
  guards = guards.filter((each) => each.realm === null);
}

/** Puts a wrapper at `holder[key]` until no call is running. @param {any} holder @param {any} key @param {any} proxy */
function swap(holder, key, proxy) {
  const found = Object.getOwnPropertyDescriptor(holder, key);
  if (!found || !found.writable || !Reflect.set(holder, key, proxy)) return;
  swaps.push({ holder, key, original: originals.get(proxy), wrapper: proxy });
}

function beginCall() {
  runningCalls++;
  for (let index = 0; index < guards.length; index++) {
    const { holder, key, wrap, expected } = guards[index];
    const found = holder[key];
    if (found !== expected && typeof found === 'function' && !originals.has(found)) swap(holder, key, wrap(found));
  }
}

function endCall() {
  if (--runningCalls > 0 || swaps.length === 0) return;
  for (const { holder, key, original, wrapper: proxy } of swaps.splice(0)) {
    if (holder[key] === proxy) Reflect.set(holder, key, original);
  }
}

module.exports = { wrapper, guard, install, changeRealm, swap, beginCall, endCall };
