// Observes what a call takes from and leaves in its surroundings: the clock, Math.random, and printed output.
'use strict';

const frames = require('./frames');
const { originals } = require('./functions');
const slots = require('./slots');

/** @typedef {import('./call').Call} Call */

const CONSOLE_METHODS = ['log', 'info', 'debug', 'warn', 'error', 'dir', 'table', 'group', 'groupEnd'];

/**
 * Wraps functions so that, inside a call, `observe` runs in their place; it is given the real thing to run muted.
 * @param {(call: Call, real: () => any, args: any[]) => any} observe
 */
function intercept(observe) {
  return (/** @type {any} */ fn) => slots.wrapper(fn, {
    apply(target, receiver, args) {
      const call = frames.observing();
      if (call === null) return Reflect.apply(target, receiver, args);
      return observe(call, () => frames.within(frames.ASIDE, () => Reflect.apply(target, receiver, args)), args);
    },
  });
}

/** The time in milliseconds. A state probe sees the last time that its call was given. @param {() => number} real */
function readClock(real) {
  const frame = frames.current();
  if (frame === null || frame.call === null) return real();
  const actual = frames.within(frames.ASIDE, real);
  if (!Number.isFinite(actual)) return actual;
  const microseconds = Math.round(actual * 1000);
  const given = frame.muted ? frame.call.given('clock', Infinity) : frame.call.read('clock', microseconds);
  return given === undefined || given === microseconds ? actual : Math.floor(given / 1000);
}

/** @param {any} now */
function wrapNow(now) {
  return slots.wrapper(now, { apply: (target, receiver) => readClock(() => Reflect.apply(target, receiver, [])) });
}

/** @param {any} RealDate the realm's own, or a test's fake */
function wrapDate(RealDate) {
  const time = () => readClock(() => new RealDate().getTime());
  /** @type {any} */
  const proxy = slots.wrapper(RealDate, {
    apply: () => frames.current() === null ? RealDate() : String(new RealDate(time())),
    construct(target, args, made) {
      const given = args.length === 0 && frames.current() !== null ? [time()] : args;
      return Reflect.construct(target, given, made === proxy ? target : made);
    },
    get(target, key) {
      const value = target[key];
      return key === 'now' && !originals.has(value) && frames.observing() !== null ? wrapNow(value) : value;
    },
  });
  return proxy;
}

const wrapRandom = intercept((call, real) => {
  const actual = real();
  return typeof actual === 'number' ? call.read('random', actual) : actual;
});

/** A console that formats as Node's does into a pipe, whatever terminal or test runner there is. @type {any} */
let formatter;
/** @type {Call} */
let printing;

/** @param {string} method */
function wrapConsole(method) {
  return intercept((call, real, args) => {
    if (formatter === undefined) {
      const [stdout, stderr] = /** @type {const} */ (['stdout', 'stderr']).map((stream) =>
        /** @type {any} */ ({ write: (/** @type {string} */ text) => printing.print(stream, Buffer.from(text)) }));
      formatter = new console.Console({ stdout, stderr, ignoreErrors: false, colorMode: false });
    }
    printing = call;
    try {
      frames.within(frames.ASIDE, () => formatter[method](...args));
    } catch (error) {
      if (call.request !== null) throw error; // When recording, the real console decides.
    }
    return call.request === null ? real() : undefined;
  });
}

/** @param {'stdout' | 'stderr'} stream */
function wrapWrite(stream) {
  return intercept((call, real, [chunk, ...rest]) => {
    if (typeof chunk !== 'string' && !ArrayBuffer.isView(chunk)) return real();
    const encoding = Buffer.isEncoding(rest[0]) ? rest[0] : 'utf8';
    const data = /** @type {any} */ (chunk);
    call.print(stream, typeof chunk === 'string' ? Buffer.from(chunk, encoding) : Buffer.from(data));
    if (call.request === null) return real();
    const written = rest.find((each) => typeof each === 'function');
    if (written) process.nextTick(written);
    return true;
  });
}

/** Node opens a standard stream when it is first asked for, which is slow. @param {'stdout' | 'stderr'} stream */
function observeStream(stream) {
  const found = /** @type {{get: () => any}} */ (Object.getOwnPropertyDescriptor(process, stream));
  let observed = false;
  Object.defineProperty(process, stream, {
    ...found,
    get() {
      const opened = frames.within(frames.ASIDE, () => found.get.call(process));
      if (!observed) slots.install(opened, 'write', wrapWrite(stream));
      observed = true;
      return opened;
    },
  });
}

/** @param {any} realm a global object */
function observeRealm(realm) {
  const RealDate = realm.Date;
  slots.install(RealDate, 'now', wrapNow);
  slots.install(realm, 'Date', wrapDate);
  RealDate.prototype.constructor = realm.Date;
  slots.install(realm.Math, 'random', wrapRandom);
  // Jest names the caller of each console method, so outside calls its console stays as it is.
  const place = realm === global ? slots.install : slots.guard;
  for (const method of realm.console ? CONSOLE_METHODS : []) place(realm.console, method, wrapConsole(method));
  if (realm === global) /** @type {const} */ (['stdout', 'stderr']).forEach(observeStream);
}

module.exports = { intercept, observeRealm };
