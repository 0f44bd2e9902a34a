// Follows an external to the objects that it hands out, whose classes it need not export, and intercepts its
// operations on them. Only those objects change: what they inherit is shadowed, as others may inherit it too.
'use strict';

const { types } = require('util');
const { originals, isClass } = require('./functions');
const { isPromise } = require('./outcalls');
const { patch, holding } = require('./patch');
const slots = require('./slots');
const { isObject, read, ownerOf, lineage } = require('./targets');

const DEEPEST = 4;
const LONGEST_LIST = 100;
const NEVER = /^(?:constructor|prototype|arguments|caller|super_|then|toString|toJSON|valueOf|inspect)$/;

/** The wrappers that only look at what a function hands out. @type {WeakSet<object>} */
const followers = new WeakSet();

/** @param {any} value */
function isFollower(value) {
  return followers.has(value);
}

/** @param {any} value */
function mayHoldOperations(value) {
  if (!isObject(value) || ArrayBuffer.isView(value) || types.isNativeError(value)) return false;
  if (typeof value === 'function') return !(value.prototype instanceof Error);
  return !types.isProxy(value) && !(Array.isArray(value) && value.length > LONGEST_LIST);
}

/** @param {any} value */
function isForeignProxy(value) {
  return types.isProxy(value) && !originals.has(value);
}

/** What one external has handed out. */
class Reach {
  /** @param {string[] | null} operations @param {(name: string) => (fn: Function) => Function} wrapperFor */
  constructor(operations, wrapperFor) {
    this.operations = operations;
    this.wrapperFor = wrapperFor;
    /** What has been followed, and what is the program's. @type {WeakSet<object>} */
    this.seen = new WeakSet([global, process, console, process.stdout, process.stderr, process.env]);
    /** The part of that which is the external's. @type {WeakSet<object>} */
    this.handed = new WeakSet();
    /** @type {WeakMap<object, any>} */
    this.replacements = new WeakMap();
    /** One wrapper for each, so that a listener can be removed again. @type {WeakMap<object, Function>} */
    this.callbacks = new WeakMap();
    /** Whether the external's code is running, so that what its functions return stays inside it. */
    this.inside = false;
  }

  /** Follows the value at a place. @param {any} box @param {string[]} keys @param {number} depth */
  within(box, keys, depth = 0) {
    const value = keys.reduce(read, box);
    if (isForeignProxy(value) && !this.seen.has(value)) return this.replace(box, keys, this.facade(value));
    if (!mayHoldOperations(value) || this.seen.has(value)) return;
    if (depth <= DEEPEST) {
      this.seen.add(value);
      this.handed.add(value);
      this.members(box, keys, depth, lineage(value));
      if (isClass(value)) this.within(box, [...keys, 'prototype'], depth);
    }
    const isOperation = originals.has(value) && !isFollower(value);
    if (typeof value === 'function' && !isOperation) this.replace(box, keys, this.follower(value));
  }

  /** @param {any} box @param {string[]} keys @param {number} depth @param {any[]} owners the value and its parents */
  members(box, keys, depth, owners) {
    const followed = owners.findIndex((owner, at) => at > 0 && this.handed.has(owner));
    for (const owner of followed < 0 ? owners : owners.slice(0, followed)) {
      for (const key of Object.getOwnPropertyNames(owner)) {
        const listed = this.operations !== null && this.operations.includes(key);
        const isPublic = !key.startsWith('_') && !NEVER.test(key);
        if ((listed || isPublic) && ownerOf(owners[0], key) === owner) this.member(box, [...keys, key], depth, owner);
      }
    }
  }

  /** @param {any} box @param {string[]} keys @param {number} depth @param {any} owner */
  member(box, keys, depth, owner) {
    const key = keys[keys.length - 1];
    const { value, get } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(owner, key));
    const named = this.operations === null || this.operations.includes(key);
    if (get) {
      if (isFollower(get)) return;
      this.redefine(box, keys, (found) => ({ ...found, get: this.follower(get, named ? key : undefined) }));
    } else if (named && this.isUnwrapped(value)) {
      this.replace(box, keys, this.wrapperFor(key)(value));
    } else if (typeof value === 'function' && this.replacements.has(value)) {
      this.replace(box, keys, this.replacements.get(value));
    } else {
      this.within(box, keys, depth + 1);
    }
  }

  /** A proxy's members cannot be listed, so they are followed as they are read. @param {any} proxy */
  facade(proxy) {
    if (this.replacements.has(proxy)) return this.replacements.get(proxy);
    const made = new Proxy(typeof proxy === 'function' ? this.follower(proxy) : proxy, {
      get: (target, key) => {
        const value = proxy[key];
        const found = Object.getOwnPropertyDescriptor(proxy, key);
        const isFixed = found && !found.configurable && !found.writable;
        if (typeof key !== 'string' || NEVER.test(key) || isFixed) return value;
        const named = this.operations === null || this.operations.includes(key);
        return named && this.isUnwrapped(value) ? this.wrapperFor(key)(value) : this.handOut(value);
      },
    });
    this.seen.add(made);
    this.replacements.set(proxy, made);
    return made;
  }

  /** Whether it is a method of the external that no operation's wrapper stands for yet. @param {any} value */
  isUnwrapped(value) {
    if (typeof value !== 'function' || isClass(value)) return false;
    return isFollower(value) || this.replacements.has(value) || !(originals.has(value) || this.seen.has(value));
  }

  /** @param {any} box @param {string[]} keys @param {Function} wrapper */
  replace(box, keys, wrapper) {
    this.redefine(box, keys, holding(wrapper));
  }

  /** @param {any} box @param {string[]} keys @param {(found: PropertyDescriptor) => PropertyDescriptor} change */
  redefine(box, keys, change) {
    const [key] = keys.slice(-1);
    const holder = keys.slice(0, -1).reduce(read, box);
    const owner = ownerOf(holder, key);
    const found = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(owner, key));
    const shadowed = owner !== holder && Reflect.defineProperty(holder, key, { ...change(found), enumerable: false });
    if (!shadowed) patch(box, keys, change);
  }

  /** Returns what to hand out in the value's place. @param {any} value @returns {any} */
  handOut(value) {
    if (!isObject(value)) return value;
    if (this.replacements.has(value)) return this.replacements.get(value);
    if (isPromise(value)) {
      const next = value.then((/** @type {any} */ result) => this.handOut(result));
      if (Object.keys(value).every((key) => key.startsWith('_') || key === 'domain')) return next;
      next.catch(() => {});
    }
    const box = { value };
    this.within(box, ['value']);
    if (box.value !== value) this.replacements.set(value, box.value);
    return box.value;
  }

  /** Runs the external's code, and follows its result. @param {any[]} args @param {() => any} run */
  through(args, run) {
    if (this.inside) return run();
    args.forEach((arg) => this.disown(arg, 0));
    return this.handOut(this.running(true, run));
  }

  /** @param {boolean} inside @param {() => any} run */
  running(inside, run) {
    const before = this.inside;
    this.inside = inside;
    try {
      return run();
    } finally {
      this.inside = before;
    }
  }

  /** What the program passes in stays its own, wherever it is kept. @param {any} value @param {number} depth */
  disown(value, depth) {
    if (isForeignProxy(value) && !this.replacements.has(value)) this.seen.add(value);
    if (!mayHoldOperations(value) || this.seen.has(value) || depth > DEEPEST) return;
    this.seen.add(value);
    for (const found of Object.values(Object.getOwnPropertyDescriptors(value))) this.disown(found.value, depth + 1);
  }

  /** @param {any[]} args @returns {any[]} with a last callback that follows what it is given */
  withCallback(args) {
    const last = args[args.length - 1];
    if (this.inside || typeof last !== 'function' || isClass(last) || isFollower(last)) return args;
    if (!this.callbacks.has(last)) {
      this.callbacks.set(last, slots.wrapper(last, {
        apply: (target, receiver, given) =>
          this.running(false, () => Reflect.apply(target, receiver, given.map((each) => this.handOut(each)))),
      }));
    }
    return [...args.slice(0, -1), this.callbacks.get(last)];
  }

  /** @param {Function} fn @param {string} [operation] the name of the getter that it is, if that is an operation's */
  follower(fn, operation) {
    /** A method may also leave an object on its receiver, and a constructor does. @param {any} object */
    const ownMembers = (object) => {
      if (!this.inside && mayHoldOperations(object)) this.members({ object }, ['object'], 0, [object]);
      return object;
    };
    /** @type {any} */
    const proxy = slots.wrapper(fn, {
      apply: (target, receiver, args) => {
        const given = this.withCallback(args);
        const result = this.through(given, () => Reflect.apply(target, receiver, given));
        if (this.handed.has(receiver)) ownMembers(receiver);
        return operation !== undefined && this.isUnwrapped(result) ? this.wrapperFor(operation)(result) : result;
      },
      construct: (target, args, made) => {
        if (made === proxy) return this.through(args, () => Reflect.construct(target, args));
        // The methods of the program's own subclass are not the external's.
        args.forEach((arg) => this.disown(arg, 0));
        return ownMembers(this.running(true, () => Reflect.construct(target, args, made)));
      },
    });
    followers.add(proxy);
    this.seen.add(proxy);
    if (operation === undefined) this.replacements.set(fn, proxy);
    return proxy;
  }
}

module.exports = { Reach, isFollower };
