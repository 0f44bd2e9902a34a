// Writes any value, and anything thrown, as the tagged JSON of docs/values.md.
'use strict';

const { types } = require('util');
const { sourceOf, isNative } = require('./functions');
const { objectNumbers, callbackNumbers, subjectOf } = require('./identities');
const { MAX_DEPTH, isPlainScalar } = require('./plain');
const { lineage } = require('./targets');

const { stringify } = JSON;

/**
 * What the caller decides about identities. `bind` numbers a subject object that has no number yet; its fields are
 * written if the scope `handsOut`. `adopt` may make a callback of the function at `holder[key]`.
 * @typedef {{handsOut: boolean, bind: (object: any) => number, adopt?: (holder: any, key: any) => void}} Scope
 */

/** @param {string} tag @param {string} payload */
const tagged = (tag, payload) => `{"$${tag}":${payload}}`;
/** @param {string} name @param {string} payload */
const typed = (name, payload) => tagged('typed', `[${stringify(name)},${payload}]`);
/** @param {string} what */
const opaque = (what) => tagged('opaque', stringify(what));
/** @param {ArrayBufferView} view */
const bytes = ({ buffer, byteOffset, byteLength }) =>
  tagged('bytes', `"${Buffer.from(buffer, byteOffset, byteLength).toString('base64')}"`);

/** @param {any} value */
function className(value) {
  const prototype = Object.getPrototypeOf(value);
  const name = prototype && prototype.constructor && prototype.constructor.name;
  return typeof name === 'string' && name ? name : 'Object';
}

/** Across realms, and also for errors made without `class`. @param {any} value */
function isError(value) {
  if (typeof value !== 'object' || value === null) return false;
  for (let parent = Object.getPrototypeOf(value); parent !== null; parent = Object.getPrototypeOf(parent)) {
    if (parent.constructor && parent.constructor.name === 'Error') return true;
  }
  return types.isNativeError(value);
}

/** Older code tells its errors apart by `name` alone. @param {any} error */
function errorType(error) {
  const name = className(error);
  return name === 'Error' && typeof error.name === 'string' ? error.name : name;
}

/** @param {Date} date */
function encodeDate(date) {
  const time = Date.prototype.getTime.call(date);
  const text = Number.isNaN(time) ? '' : Date.prototype.toISOString.call(date);
  if (/^(?!0000)\d{4}-/.test(text)) return tagged('time', `"${text.replace(/\.?0{0,3}Z$/, '')}+00:00"`);
  return typed('Date', stringify(time));
}

/** @param {any} value */
function encodeScalar(value) {
  if (value === undefined) return tagged('undefined', 'null');
  if (typeof value === 'bigint') return tagged('bigint', `"${value}"`);
  if (typeof value === 'symbol') return tagged('symbol', stringify(String(value).slice('Symbol('.length, -1)));
  return tagged('float', value === 0 ? '"-0.0"' : `"${Number.isFinite(value) ? value.toExponential() : value}"`);
}

/**
 * The keys that show an instance's state, or null if it is out of sight. Getters stand in for private fields.
 * @param {any} instance
 */
function fieldKeys(instance) {
  const keys = Object.keys(instance);
  const prototypes = lineage(instance).slice(1);
  if (prototypes.length === 0 || typeof instance.pipe === 'function' || '_onTimeout' in instance) return null;
  const isPrivate = prototypes.some(({ constructor }) => /\bthis\.#/.test(sourceOf(constructor)));
  if (keys.length > 0 && !isPrivate) return keys;
  if (instance[Symbol.toStringTag] !== undefined && Object.getOwnPropertySymbols(instance).length > 0) return null;
  const getters = new Set();
  let methods = 0;
  for (const prototype of prototypes) {
    for (const [key, found] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (found.get && !keys.includes(key)) getters.add(key);
      else if (key !== 'constructor') methods++;
    }
  }
  return getters.size === 0 && (isPrivate || methods > 0) ? null : [...keys, ...getters];
}

class Encoder {
  /** @param {Scope} scope */
  constructor(scope) {
    this.scope = scope;
    /** The objects being written, to find cycles. @type {any[]} */
    this.open = [];
  }

  /** @param {any} value @returns {string} */
  value(value) {
    if (isPlainScalar(value)) return stringify(value);
    if (typeof value === 'function') {
      const number = callbackNumbers.get(value);
      return number === undefined ? opaque('function') : tagged('callback', String(number));
    }
    if (typeof value !== 'object') return encodeScalar(value);
    const subject = subjectOf(value);
    const number = objectNumbers.get(value);
    if (subject !== undefined && number !== undefined) {
      return tagged('ref', `{"id":${number},"subject":${stringify(subject)}}`);
    }
    if (this.open.includes(value)) return opaque('cycle');
    if (this.open.length >= MAX_DEPTH) return opaque('nesting');
    this.open.push(value);
    const text = subject === undefined ? this.object(value) : this.newReference(value, subject);
    this.open.pop();
    return text;
  }

  /** @param {any} holder @param {string | number} key */
  member(holder, key) {
    const value = holder[key];
    if (typeof value === 'function' && this.scope.adopt) this.scope.adopt(holder, key);
    return this.value(value);
  }

  /** @param {any} object @param {string} subject */
  newReference(object, subject) {
    const head = `{"id":${this.scope.bind(object)},"subject":${stringify(subject)}`;
    if (!this.scope.handsOut) return tagged('ref', `${head}}`);
    const keys = Object.keys(object).filter((key) => !key.startsWith('_') && typeof object[key] !== 'function');
    return tagged('ref', `${head},"fields":${this.record(object, keys)}}`);
  }

  /** @param {any} object @param {string[]} keys */
  record(object, keys) {
    if (keys.length === 1 && keys[0].startsWith('$')) {
      return tagged('record', `[[${stringify(keys[0])},${this.member(object, keys[0])}]]`);
    }
    return `{${keys.map((key) => `${stringify(key)}:${this.member(object, key)}`).join(',')}}`;
  }

  /** @param {ArrayLike<any>} items */
  list(items) {
    const parts = [];
    for (let index = 0; index < items.length; index++) {
      parts.push(index in items ? this.member(items, index) : typed('hole', 'null'));
    }
    return `[${parts.join(',')}]`;
  }

  /** @param {any} value @returns {string} */
  object(value) {
    const prototype = Object.getPrototypeOf(value);
    const name = className(value);
    /** @param {string} base @param {string} text */
    const variant = (base, text) => name === base ? text : typed(name, text);
    if (Array.isArray(value)) return variant('Array', this.list(value));
    if (prototype === null) return typed('null prototype', this.record(value, Object.keys(value)));
    if (name === 'Object' && Object.getPrototypeOf(prototype) === null && isNative(prototype.constructor)) {
      return this.record(value, Object.keys(value));
    }
    if (types.isMap(value)) return variant('Map', tagged('map', this.list([...Map.prototype.entries.call(value)])));
    if (types.isSet(value)) return variant('Set', tagged('set', this.list([...Set.prototype.values.call(value)])));
    if (types.isDate(value)) return variant('Date', encodeDate(value));
    if (types.isUint8Array(value) || types.isDataView(value)) return variant('Buffer', bytes(value));
    if (types.isTypedArray(value)) return typed(name, this.list(value));
    if (types.isAnyArrayBuffer(value)) return typed(name, bytes(new Uint8Array(value)));
    if (types.isBoxedPrimitive(value)) return typed(name, this.value(value.valueOf()));
    if (types.isRegExp(value) || /^URL(?:SearchParams)?$/.test(name)) return typed(name, stringify(String(value)));
    if (isError(value)) {
      const keys = new Set(['message', ...Object.keys(value)].filter((key) => key !== 'stack'));
      return this.instance(value, errorType(value), Array.from(keys));
    }
    const iterates = Symbol.iterator in value || Symbol.asyncIterator in value;
    if (iterates && typeof value.next === 'function') return opaque('iterator');
    const keys = types.isPromise(value) ? null : fieldKeys(value);
    return keys === null ? opaque(name) : this.instance(value, name, keys);
  }

  /** @param {any} value @param {string} name @param {string[]} keys */
  instance(value, name, keys) {
    return tagged('object', `{"class":${stringify(name)},"fields":${this.record(value, keys)}}`);
  }
}

/** @param {any} value @param {Scope} scope */
function encode(value, scope) {
  try {
    return new Encoder(scope).value(value);
  } catch {
    return opaque('unreadable'); // a getter or a proxy threw
  }
}

/** Each argument has the full depth, and an unreadable one spoils no other. @param {any[]} args @param {Scope} scope */
function encodeArguments(args, scope) {
  const parts = args.map((value, index) => {
    if (typeof value === 'function' && scope.adopt) scope.adopt(args, index);
    return encode(value, scope);
  });
  return `[${parts.join(',')}]`;
}

/** What is thrown and is no error has its `typeof` for a type. @param {any} thrown @param {Scope} scope */
function encodeError(thrown, scope) {
  try {
    if (isError(thrown)) return stringify({ type: errorType(thrown), message: String(thrown.message) });
  } catch {
    // It is described as any other value is.
  }
  return stringify({ type: typeof thrown, message: typeof thrown === 'string' ? thrown : encode(thrown, scope) });
}

/** Printed chunks as a string, or as bytes if they are no UTF-8. @param {Buffer[]} chunks */
function encodeOutput(chunks) {
  const all = Buffer.concat(chunks);
  const text = all.toString();
  return all.equals(Buffer.from(text)) ? stringify(text) : bytes(all);
}

module.exports = { encode, encodeArguments, encodeError, encodeOutput };
