// One observed call, from its arguments to the members of its reply. Serving and recording each extend it, so that a
// recorded call and its replay are observed by the same rules.
'use strict';

const frames = require('./frames');
const plain = require('./plain');
const { subjectOf } = require('./identities');
const { setup } = require('./setup');

const { stringify, parse } = JSON;
/** Any work that a call leaves behind may then call one. */
const hasExternals = setup.externals.length > 0;

/** @typedef {import('./encode').Scope} Scope */

/** @type {typeof import('./encode') | undefined} */
let loadedEncoder;
const encoder = () => loadedEncoder || (loadedEncoder = frames.within(frames.ASIDE, () => require('./encode')));

/** The last call's tape, which saves growing a new one. @type {any[] | null} */
let spareTape = null;

/** @param {any} value @param {Scope} scope */
function encodeValue(value, scope) {
  try {
    if (plain.isPlain(value)) return stringify(value);
  } catch {
    // A getter threw; the full encoder says so.
  }
  return value === undefined ? '{"$undefined":null}' : encoder().encode(value, scope);
}

/** @param {any} value */
function isThenable(value) {
  return typeof value === 'object' && value !== null && typeof value.then === 'function' && !subjectOf(value);
}

/** @param {any} value */
function isIterator(value) {
  if (typeof value !== 'object' || value === null || typeof value.next !== 'function') return false;
  return (Symbol.iterator in value || Symbol.asyncIterator in value) && !subjectOf(value);
}

/** What a call did besides returning. Most calls have none, and never make this. */
class Effects {
  constructor() {
    /** @type {string[]} */
    this.calls = [];
    /** @type {string[]} */
    this.answers = [];
    /** @type {Record<string, Buffer[]>} */
    this.printed = {};
    /** @type {Record<string, any[]>} */
    this.reads = {};
    this.readUnanswered = false;
    /** The places in `calls` of externals whose promises have not settled. @type {Set<number>} */
    this.pending = new Set();
    /** Those that the program went on without. @type {Set<number>} */
    this.unawaited = new Set();
    /** @type {Record<string, string[]>} */
    this.parameters = {};
  }

  /** The program returns, or calls another external. */
  goOn() {
    for (const place of this.pending) this.unawaited.add(place);
    this.pending.clear();
  }

  members() {
    let text = this.calls.length ? `,"calls":[${this.calls.join(',')}]` : '';
    if (this.answers.length) text += `,"answers":[${this.answers.join(',')}]`;
    if (this.unawaited.size) text += `,"unawaited":${stringify([...this.unawaited])}`;
    if (Object.keys(this.parameters).length) text += `,"parameters":${stringify(this.parameters)}`;
    for (const stream of Object.keys(this.printed).sort().reverse()) {
      text += `,"${stream}":${encoder().encodeOutput(this.printed[stream])}`;
    }
    return this.readUnanswered ? `${text},"reads":${stringify(this.reads)}` : text;
  }
}

/** A call is its own unmuted frame, and the scope of the values that it hands out. */
class Call {
  /** @param {any} request when serving, else null @param {string[]} state the members to probe */
  constructor(request, state) {
    this.call = this;
    this.muted = false;
    this.request = request;
    this.state = state;
    /** The object whose state is probed. @type {any} */
    this.self = undefined;
    /** @type {any[]} */
    this.args = state;
    /** The arguments before the call, if they are plain and can change. @type {any[] | null} */
    this.tape = null;
    /** The arguments before the call, if they are not plain. @type {string | null} */
    this.before = null;
    this.outcome = '';
    this.promised = false;
    this.settled = false;
    this.ended = false;
    /** Whether the call is observed past its result, for a callback that may yet be called. */
    this.patient = false;
    /** How many answers of callbacks and externals are still promises. */
    this.awaited = 0;
    /** Whether the call's own code made a promise, a timer or a request. */
    this.leftWork = false;
    /** The async ids of those, and of the ones that its callbacks made. @type {number[] | null} */
    this.resources = null;
    /** Its timers and requests that have not yet called back. @type {Map<number, any> | null} */
    this.work = null;
    /** @type {Effects | null} */
    this.effects = null;
  }

  get handsOut() {
    return true;
  }

  /** @param {any} object @returns {number} */
  bind(object) {
    throw new TypeError(`${this.constructor.name} cannot number ${typeof object}s`);
  }

  /** The scope of the values that the call is given. @returns {Scope} */
  inputScope() {
    return { handsOut: false, bind: (object) => this.bind(object) };
  }

  effect() {
    return this.effects || (this.effects = new Effects());
  }

  /** @template T @param {() => T} action */
  aside(action) {
    return frames.within({ call: this, muted: true }, action);
  }

  /** Remembers the arguments as they are now. @param {any[]} args */
  watch(args) {
    this.args = args;
    let index = 0;
    while (index < args.length && plain.isPlainScalar(args[index])) index++;
    if (index === args.length) return;
    const tape = spareTape || [];
    spareTape = null;
    try {
      if (plain.copy(args, tape, 0, -1) >= 0) this.tape = tape;
    } catch {
      // A getter threw; the full encoder says so.
    }
    if (this.tape !== null) return;
    const scope = this.inputScope();
    this.before = encoder().encodeArguments(args, scope);
  }

  changed() {
    const { tape, args } = this;
    if (tape === null && this.before === null) return '';
    try {
      if (tape !== null && plain.compare(args, tape, 0) >= 0) {
        spareTape = tape;
        return '';
      }
    } catch {
      // A getter threw; the full encoder says so.
    }
    const after = encoder().encodeArguments(args, this);
    if (after === this.before) return '';
    const before = parse(tape === null ? String(this.before) : stringify(plain.restore(tape)));
    const { isDeepStrictEqual } = require('util');
    const members = parse(after).map((/** @type {any} */ value, /** @type {number} */ index) =>
      isDeepStrictEqual(value, before[index]) ? '' : `"${index}":${stringify(value)}`).filter(Boolean);
    return members.length ? `,"changed":{${members.join(',')}}` : '';
  }

  probe() {
    return this.state.length === 0 || this.self === undefined ? '' : this.stateOf(this.self, this.state);
  }

  /** @param {any} object @param {string[]} names */
  stateOf(object, names) {
    const members = names.map((name) => {
      try {
        const value = this.aside(() => typeof object[name] === 'function' ? object[name]() : object[name]);
        return `${stringify(name)}:${encodeValue(value, this)}`;
      } catch {
        return `${stringify(name)}:{"$opaque":"unreadable"}`;
      }
    });
    return `,"self":{${members.join(',')}}`;
  }

  /** @param {any} value */
  encode(value) {
    const outer = frames.enter(frames.ASIDE);
    const text = encodeValue(value, this);
    frames.enter(outer);
    return text;
  }

  /** @param {any} thrown */
  errorMember(thrown) {
    return `,"error":${frames.within(frames.ASIDE, () => encoder().encodeError(thrown, this.inputScope()))}`;
  }

  /** @param {any} value */
  succeed(value) {
    this.settle(',"return":' + this.encode(value));
  }

  /** @param {any} thrown */
  fail(thrown) {
    this.settle(this.errorMember(thrown));
  }

  /** @param {string[]} items what an iterator gave @param {string} error the member, if it then raised */
  settleIterator(items, error) {
    this.settle(`,"return":{"$iterator":[${items.join(',')}]}${error}`);
  }

  /** @param {string} result the `return` and `error` members */
  settle(result) {
    const outer = frames.enter(frames.ASIDE);
    this.outcome = result + this.changed() + this.probe() + (this.promised ? ',"async":true' : '');
    if (this.effects !== null && this.promised) this.effects.goOn();
    frames.enter(outer);
    this.settled = true;
    const pending = this.leftWork || this.awaited > 0;
    if (pending && (this.patient || hasExternals)) frames.linger(this, this.request !== null);
    else this.end();
  }

  end() {
    if (this.ended) return;
    this.ended = true;
    if (this.resources !== null) frames.release(this.resources);
    this.write(this.effects === null ? this.outcome : this.outcome + this.effects.members());
  }

  /** @param {string} members the reply's, each after a comma */
  write(members) {
    throw new TypeError(`${this.constructor.name} has nowhere to write ${members}`);
  }

  /**
   * Logs a read of the clock or of randomness, and returns the request's answer to it, or else the actual value.
   * @template T @param {'clock' | 'random' | 'entropy'} kind @param {T} actual @returns {T}
   */
  read(kind, actual) {
    const effects = this.effect();
    const made = effects.reads[kind] || (effects.reads[kind] = []);
    let value = this.given(kind, made.length);
    if (value === undefined || (kind === 'entropy' && value.length !== String(actual).length)) {
      effects.readUnanswered = true;
      value = actual;
    }
    made.push(value);
    return value;
  }

  /** The request's answer to a read; the clock's last one repeats. @param {string} kind @param {number} index */
  given(kind, index) {
    const values = (this.request && this.request.reads && this.request.reads[kind]) || [];
    return values[kind === 'clock' ? Math.min(index, values.length - 1) : index];
  }

  /** @param {'stdout' | 'stderr'} stream @param {Buffer} chunk */
  print(stream, chunk) {
    const { printed } = this.effect();
    if (chunk.length > 0) (printed[stream] || (printed[stream] = [])).push(chunk);
  }
}

module.exports = { Call, encodeValue, isThenable, isIterator };
