// Turns the tagged JSON of a request back into values, on the program's own classes where it names them.
'use strict';

const url = require('url');
const { isOwnFile } = require('./setup');
const { callbackNumbers, liveObjects } = require('./identities');
const frames = require('./frames');
const { isObject, read } = require('./targets');
const { program } = require('./program');

const HOLE = Symbol('hole');
const BUILT_IN = /** @type {Record<string, any>} */ (/** @type {unknown} */ (global));

/** The first export of the program, or member of one, that passes the test. @param {(value: any) => boolean} test */
function findExport(test) {
  const loaded = Object.keys(require.cache).sort((one, other) => Number(isOwnFile(other)) - Number(isOwnFile(one)));
  const wholes = [
    ...program.places.map((place) => place.value),
    ...loaded.filter((file) => !file.startsWith(__dirname)).map((file) => read(require.cache[file], 'exports')),
  ];
  for (const whole of wholes) {
    const members = isObject(whole) ? Object.values(Object.getOwnPropertyDescriptors(whole)) : [];
    const found = [whole, ...members.map((member) => member.value)].find(test);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** @template K, V @param {(key: K) => V} make @returns {(key: K) => V} */
function remembered(make) {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key);
  };
}

const knownClass = remembered((/** @type {string} */ name) => {
  const isIt = (/** @type {any} */ value) => typeof value === 'function' && value.name === name && value.prototype;
  return findExport(isIt) || [BUILT_IN[name]].find(isIt);
});

// A class that the program does not export is stood in for by an empty one of the same name.
const emptyClass = remembered((/** @type {any} */ base) => remembered((/** @type {string} */ name) =>
  Object.defineProperty(class extends base {}, 'name', { value: name })));

/** @param {string} name @param {Function} base */
function prototypeFor(name, base) {
  return (knownClass(name) || emptyClass(base)(name)).prototype;
}

const symbolFor = remembered((/** @type {string} */ name) =>
  findExport((value) => typeof value === 'symbol' && String(value) === `Symbol(${name})`) || Symbol.for(name));

const callbackFor = remembered((/** @type {number} */ number) => {
  const callback = (/** @type {any[]} */ ...args) => {
    const call = frames.observing();
    return call === null ? undefined : require('./outcalls').answer(call, number, args);
  };
  callbackNumbers.set(callback, number);
  return callback;
});

/**
 * Unlike assignment, this runs no setter and takes `__proto__` for a key.
 * @param {any} object @param {any[][]} pairs
 */
function define(object, pairs) {
  for (const [key, value] of pairs) {
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  }
  return object;
}

/** @param {string} type @param {string} message */
function makeError(type, message) {
  const known = knownClass(type);
  const isErrorClass = known && (known === Error || known.prototype instanceof Error);
  const error = Object.setPrototypeOf(new Error(message), (isErrorClass ? known : emptyClass(Error)(type)).prototype);
  return Object.defineProperty(error, 'name', { value: type, writable: true, configurable: true });
}

/** @param {{type: string, message: string, fields?: any}} error */
function decodeError({ type, message, fields = {} }) {
  if (type === 'string') return message;
  if (/^(?:undefined|boolean|number|bigint|symbol|object)$/.test(type)) return decode(JSON.parse(message));
  return define(makeError(type, message), Object.entries(decode(fields)));
}

/** @param {{class: string, fields: any}} payload */
function decodeObject({ class: name, fields }) {
  const values = decode(fields);
  const known = knownClass(name);
  const ofError = known ? known === Error || known.prototype instanceof Error : /Error$/.test(name);
  if (!ofError || !('message' in values)) {
    return define(Object.create(prototypeFor(name, Object)), Object.entries(values));
  }
  return define(makeError(name, values.message), Object.entries(values).filter(([key]) => key !== 'message'));
}

/** @param {[string, any]} payload */
function decodeTyped([name, inner]) {
  const value = decode(inner);
  if (name === 'hole') return HOLE;
  if (name === 'null prototype') return Object.setPrototypeOf(value, null);
  if (name === 'Date') return new Date(value === null ? NaN : value);
  if (name === 'RegExp') return new RegExp(value.replace(/^\/|\/\w*$/g, ''), value.replace(/^[^]*\//, ''));
  if (name === 'URL' || name === 'URLSearchParams') return new url[name](value);
  if (name === 'ArrayBuffer') return new Uint8Array(value).buffer;
  if (name === 'DataView') return new DataView(new Uint8Array(value).buffer);
  if (/^(?:Big)?(?:Int|Uint|Float)\d+(?:Clamped)?Array$/.test(name)) return BUILT_IN[name].from(value);
  if (/^(?:String|Number|Boolean|BigInt|Symbol)$/.test(name)) return Object(value);
  return isObject(value) ? Object.setPrototypeOf(value, prototypeFor(name, value.constructor)) : value;
}

/** @type {Map<string, (payload: any) => any>} */
const TAGS = new Map(Object.entries({
  $int: BigInt,
  $bigint: BigInt,
  $float: Number,
  $decimal: Number,
  $rational: (/** @type {string} */ text) => text.split('/').map(Number).reduce((top, bottom) => top / bottom),
  $bytes: (/** @type {string} */ text) => Buffer.from(text, 'base64'),
  $utf16: (/** @type {number[]} */ units) => units.map((unit) => String.fromCharCode(unit)).join(''),
  $unicode: decode,
  $symbol: symbolFor,
  $undefined: () => undefined,
  $time: (/** @type {string} */ text) => new Date(text),
  $tuple: decode,
  $set: (/** @type {any[]} */ items) => new Set(decode(items)),
  $map: (/** @type {any[]} */ pairs) => new Map(decode(pairs)),
  $symbols: decode,
  $record: (/** @type {any[]} */ pairs) => define({}, decode(pairs)),
  $typed: decodeTyped,
  $object: decodeObject,
  $ref: (/** @type {{id: number}} */ { id }) => {
    if (!liveObjects.has(id)) throw new ReferenceError(`no object has the number ${id}`);
    return liveObjects.get(id);
  },
  $callback: decodeCallback,
  $block: decodeCallback,
  $iterator: (/** @type {any[]} */ items) => decode(items)[Symbol.iterator](),
  $opaque: (/** @type {string} */ what) => {
    throw new TypeError(`an opaque value (${what}) cannot be rebuilt`);
  },
}));

/** @param {number} number */
function decodeCallback(number) {
  const frame = frames.current();
  if (frame !== null && frame.call !== null) frame.call.patient = true;
  return callbackFor(number);
}

/** Decodes parsed JSON in place. @param {any} json @returns {any} */
function decode(json) {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) {
    for (let index = 0; index < json.length; index++) {
      if ((json[index] = decode(json[index])) === HOLE) delete json[index];
    }
    return json;
  }
  const keys = Object.keys(json);
  const tag = keys.length === 1 && TAGS.get(keys[0]);
  if (tag) return tag(json[keys[0]]);
  for (const key of keys) json[key] = decode(json[key]);
  return json;
}

module.exports = { decode, decodeError };
