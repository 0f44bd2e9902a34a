// Records one outermost call while it runs, and gives the caller the very result or error that the legacy gave.
'use strict';

const { Call, isThenable, isIterator } = require('./call');
const callbacks = require('./callbacks');
const frames = require('./frames');
const { objectNumbers } = require('./identities');
const journal = require('./journal');
const { isPromise } = require('./outcalls');
const rejections = require('./rejections');
const slots = require('./slots');
const { isObject } = require('./targets');
const { currentTest } = require('./test_names');

const { stringify } = JSON;

/**
 * An operation that a function is observed as. `heads` start its line, and those of the function's other names.
 * @typedef {{subject: import('./setup').Subject, heads: string[], kind: 'new' | 'method' | 'function', self: any,
 *            accepts: (receiver: any) => boolean, made?: (object: any) => void}} Claim
 */

let objectCount = 0;
let callCount = 0;
/** The calls that have returned to the caller, and are not yet written. @type {Set<RecordedCall>} */
const unfinished = new Set();

/** @param {any} object */
function numberOf(object) {
  if (!isObject(object)) return ++objectCount;
  if (!objectNumbers.has(object)) objectNumbers.set(object, ++objectCount);
  return /** @type {number} */ (objectNumbers.get(object));
}

class RecordedCall extends Call {
  /** @param {Claim} claim */
  constructor(claim) {
    super(null, claim.subject.state);
    this.claim = claim;
    this.order = ++callCount;
    this.test = '';
    this.on = 0;
    this.argsText = '';
    /** @type {number[] | null} */
    this.binds = null;
    /** Whether the call keeps wrappers over the test's mocks and callbacks. */
    this.active = false;
    /** @type {{items: string[], asked: number, state: string} | null} */
    this.iteration = null;
  }

  /** @param {any} object */
  bind(object) {
    const number = numberOf(object);
    (this.binds || (this.binds = [])).push(number);
    return number;
  }

  inputScope() {
    /** @type {import('./encode').Scope} */
    const scope = { handsOut: false, bind: numberOf };
    if (this.argsText === '') scope.adopt = (holder, key) => callbacks.adopt(this, holder, key);
    return scope;
  }

  /** @param {boolean} active */
  activate(active) {
    if (active === this.active) return;
    this.active = active;
    if (active) slots.beginCall();
    try {
      if (this.on !== 0) (active ? callbacks.lend : callbacks.reclaim)(this);
    } catch (error) {
      journal.warn(error);
    }
    if (!active) slots.endCall();
  }

  /** @param {any} receiver @param {any[]} args */
  begin(receiver, args) {
    const { kind, self } = this.claim;
    this.test = currentTest();
    this.self = kind === 'method' ? receiver : self;
    if (kind === 'method') this.on = numberOf(receiver);
    this.activate(true);
    this.watch(args);
    this.argsText = this.before === null ? stringify(args) : this.before;
  }

  /** Returns what the caller gets. @param {any} result */
  returned(result) {
    if (this.claim.kind === 'new') {
      this.on = numberOf(result);
      this.self = result;
      if (this.claim.made && isObject(result)) this.claim.made(result);
      this.succeed(null);
    } else if (typeof result !== 'object' || result === null || !isThenable(result)) {
      this.resolved(result);
    } else if (isPromise(result)) {
      this.promised = true;
      rejections.follow(result, this, (value) => this.resolved(value), (error) => this.fail(error));
    } else {
      this.settle(',"return":{"$opaque":"thenable"}');
    }
    if (!this.ended) unfinished.add(this);
    return callbacks.disclose(result);
  }

  /** @param {any} value */
  resolved(value) {
    if (isIterator(value) && Object.isExtensible(value)) this.follow(value);
    else this.succeed(value);
  }

  /** Observes an iterator through members of its own, so that it stays the same object. @param {any} iterator */
  follow(iterator) {
    /** @type {NonNullable<RecordedCall['iteration']>} */
    const iteration = { items: [], asked: 0, state: this.probe() };
    const isAsync = Symbol.asyncIterator in iterator;
    const { next } = iterator;
    const stepped = (/** @type {any} */ step) => {
      if (this.settled) return;
      if (isObject(step) && !step.done) iteration.items.push(this.encode(step.value));
      iteration.state = super.probe();
      if (!isObject(step) || step.done) this.stopIterating('');
      else this.activate(false);
    };
    const raised = (/** @type {any} */ error) => {
      if (this.settled) return;
      iteration.state = super.probe();
      this.stopIterating(this.errorMember(error));
    };
    const override = (/** @type {string} */ key, /** @type {(...args: any[]) => any} */ value) =>
      Reflect.defineProperty(iterator, key, { value, writable: true, configurable: true });
    override('next', (...args) => {
      if (this.settled) return next.apply(iterator, args);
      iteration.asked++;
      this.activate(true);
      let step;
      try {
        step = frames.within(this, () => next.apply(iterator, args));
      } catch (error) {
        raised(error);
        throw error;
      }
      if (isAsync && isPromise(step)) step.then(stepped, raised);
      else stepped(step);
      return step;
    });
    for (const key of ['return', 'throw'].filter((each) => typeof iterator[each] === 'function')) {
      const close = iterator[key];
      override(key, (...args) => {
        this.stopIterating('');
        return frames.within(frames.ASIDE, () => close.apply(iterator, args));
      });
    }
    this.iteration = iteration;
    this.activate(false);
  }

  /** An iterator's line may be written long after its last step, which is when the state counts. */
  probe() {
    return this.iteration === null ? super.probe() : this.iteration.state;
  }

  /** @param {string} error */
  stopIterating(error) {
    if (this.iteration !== null && !this.settled) this.settleIterator(this.iteration.items, error);
  }

  /** @param {string} members */
  write(members) {
    const { subject, heads, kind } = this.claim;
    if (kind === 'new' && this.on === 0) this.on = ++objectCount;
    this.activate(false);
    if (unfinished.size > 0) unfinished.delete(this);
    let rest = (this.on === 0 ? ',"args":' : `,"on":${this.on},"args":`) + this.argsText + members;
    if (this.iteration !== null) rest += `,"take":${this.iteration.asked}`;
    if (this.binds !== null) rest += `,"binds":[${this.binds}]`;
    if (this.on !== 0 || subject.stateful || (objectCount > 0 && rest.includes('{"$ref":'))) {
      journal.writeCall(this.test, `${heads[0]}${rest},"n":${this.order}}\n`);
    } else {
      for (let index = 0; index < heads.length; index++) journal.writeCall(this.test, heads[index] + rest + '}\n');
    }
  }
}

/**
 * @param {Claim} claim
 * @param {(fn: any, receiver: any, args: any[]) => any} invoke runs the legacy
 * @param {any} fn @param {any} receiver @param {any[]} args
 */
function record(claim, invoke, fn, receiver, args) {
  const call = new RecordedCall(claim);
  const outer = frames.enter(frames.ASIDE);
  try {
    call.begin(receiver, args);
  } catch (error) {
    journal.warn(error);
    call.ended = true;
    call.activate(false);
  }
  let result;
  frames.enter(call);
  try {
    result = invoke(fn, receiver, args);
  } catch (error) {
    frames.enter(outer);
    call.fail(error);
    if (!call.ended) unfinished.add(call);
    throw error;
  }
  frames.enter(frames.ASIDE);
  try {
    result = call.returned(result);
  } catch {
    call.settle(',"return":{"$opaque":"unreadable"}'); // a proxy threw when asked whether it is a promise
  }
  frames.enter(outer);
  return result;
}

/** Writes the iterators that were left half read, and the calls still waiting for a callback. */
function finishAll() {
  for (const call of Array.from(unfinished)) {
    call.stopIterating('');
    if (call.settled) call.end();
  }
}

module.exports = { record, finishAll };
