// Observes reads of the crypto module's randomness. Loading this file, which loads that module, installs it.
'use strict';

const crypto = require('crypto');
const Module = require('module');
const { setImmediate } = require('timers');
const { intercept } = require('./ambient');
const slots = require('./slots');

/** @typedef {import('./call').Call} Call */

/** Logs the bytes just read, and overwrites them with the request's. @param {Call} call @param {Buffer} bytes */
function readInto(call, bytes) {
  bytes.write(call.read('entropy', bytes.toString('hex')), 'hex');
  return bytes;
}

/** @param {any} view @param {number} [offset] @param {number} [size] both in the view's elements */
function bytesOf(view, offset = 0, size = undefined) {
  const all = ArrayBuffer.isView(view) ? Buffer.from(view.buffer, view.byteOffset, view.byteLength) : Buffer.from(view);
  const width = /** @type {any} */ (view).BYTES_PER_ELEMENT || 1;
  return all.subarray(offset * width, size === undefined ? undefined : (offset + size) * width);
}

/**
 * For a function that takes an optional Node-style callback: the read happens at once either way, to keep its order.
 * @param {(call: Call, actual: any, args: any[]) => any} read
 */
function withCallback(read) {
  return (/** @type {any} */ fn) => intercept((call, real, args) => {
    const callback = typeof args[args.length - 1] === 'function' ? args.pop() : null;
    const value = read(call, real(), args);
    if (callback === null) return value;
    setImmediate(callback, null, value);
    return undefined;
  })(fn);
}

const wrapBytes = withCallback((call, actual) => Buffer.isBuffer(actual) ? readInto(call, actual) : actual);

const wrapInteger = withCallback((call, actual, args) => {
  const [low, high] = args[1] === undefined ? [0, args[0]] : args;
  const draw = (actual - low + 0.5) / (high - low);
  const given = Number.isFinite(draw) ? call.read('random', draw) : draw;
  return Object.is(given, draw) ? actual : low + Math.floor(given * (high - low));
});

const wrapFill = intercept((call, real, [view, offset, size]) => {
  const result = real();
  readInto(call, bytesOf(view, offset, size));
  return result;
});

const wrapUuid = intercept((call, real) => {
  const actual = real();
  const digits = String(actual).replace(/-/g, '');
  if (!/^[0-9a-f]{32}$/.test(digits)) return actual; // a test's mock
  const bytes = readInto(call, Buffer.from(digits, 'hex'));
  if (call.request === null) return actual;
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
});

slots.install(crypto, 'randomBytes', wrapBytes);
slots.install(crypto, 'randomFillSync', wrapFill);
slots.install(crypto, 'randomInt', wrapInteger);
slots.install(crypto, 'randomUUID', wrapUuid);
if (crypto.webcrypto) {
  slots.install(Object.getPrototypeOf(crypto.webcrypto), 'getRandomValues', wrapFill);
  slots.install(Object.getPrototypeOf(crypto.webcrypto), 'randomUUID', wrapUuid);
}
if (Module.syncBuiltinESMExports) Module.syncBuiltinESMExports();
