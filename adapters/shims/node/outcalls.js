// The calls that an observed call makes to callbacks and externals: each is logged, and then either answered from the
// request or passed on to the real function, whose answer is logged too.
'use strict';

const { isDeepStrictEqual, types } = require('util');
const frames = require('./frames');
const { encodeValue, isThenable } = require('./call');
const { encodeArguments } = require('./encode');
const { isObject } = require('./targets');

const { setImmediate } = global;

/** @typedef {import('./call').Call} Call */

/** A thenable that is no promise, such as a query builder, would start its work if asked. @param {any} value */
function isPromise(value) {
  return types.isPromise(value) || (isThenable(value) && /Promise|Bluebird/.test(value.constructor.name));
}

/** @param {Call} call @param {string | number} to @param {any[]} args */
function log(call, to, args) {
  const text = frames.within(frames.ASIDE, () => encodeArguments(args, call));
  if (typeof to === 'string') call.effect().goOn();
  return call.effect().calls.push(`{"to":${JSON.stringify(to)},"args":${text}}`) - 1;
}

/**
 * Notes that an answer is a promise, and returns what to call once it has settled.
 * @param {Call} call @param {string | number} to @param {number} place in the calls
 */
function expect(call, to, place) {
  const { pending } = call.effect();
  call.patient = true;
  call.awaited++;
  if (typeof to === 'string') pending.add(place);
  return () => {
    pending.delete(place);
    call.awaited--;
  };
}

/** Leaves an argument as the real callee left it. @param {any} target @param {any} value */
function overwrite(target, value) {
  if (!isObject(target) || !isObject(value) || Array.isArray(target) !== Array.isArray(value)) return;
  if (target instanceof Map) {
    target.clear();
    for (const [key, item] of value instanceof Map ? value : Object.entries(value)) target.set(key, item);
  } else if (target instanceof Set && value instanceof Set) {
    target.clear();
    value.forEach((item) => target.add(item));
  } else {
    if (Array.isArray(target)) target.length = value.length;
    for (const key of Object.keys(target).filter((each) => !(each in value))) Reflect.deleteProperty(target, key);
    for (const key of Object.keys(value)) {
      if (!(key in target) || !isDeepStrictEqual(target[key], value[key])) Reflect.set(target, key, value[key]);
    }
  }
}

/** With what a handler may read besides the message. @param {Call} call @param {any} error */
function errorMember(call, error) {
  const member = call.errorMember(error);
  const keys = types.isNativeError(error) ? Object.keys(error).filter((key) => !/^(?:message|stack)$/.test(key)) : [];
  const fields = frames.within(frames.ASIDE, () =>
    keys.map((key) => `${JSON.stringify(key)}:${encodeValue(error[key], { handsOut: false, bind: () => 0 })}`));
  return fields.length ? `${member.slice(0, -1)},"fields":{${fields.join(',')}}}` : member;
}

/** @param {Call} call @param {string | number} to an external's name, or a callback's number @param {any[]} args */
function answer(call, to, args) {
  const place = log(call, to, args);
  const left = call.request.answers || [];
  const index = left.findIndex((/** @type {any} */ each) => each.to === to);
  if (index < 0) return null;
  const [given] = index === 0 ? [left.shift()] : left.splice(index, 1);
  const { decode, decodeError } = frames.within(frames.ASIDE, () => require('./decode'));
  const value = given.error ? decodeError(given.error) : decode(given.return);
  for (const [at, left] of Object.entries(given.changed || {})) overwrite(args[Number(at)], decode(left));
  if (given.async) {
    const settled = expect(call, to, place);
    // It comes a turn later, so that a program which does not wait for it is seen to go on.
    return new Promise((resolve, reject) => frames.within(null, () => setImmediate(() => {
      settled();
      (given.error ? reject : resolve)(value);
    })));
  }
  if (given.error) throw value;
  return value;
}

/** @param {Call} call @param {string | number} to @param {any[]} args @param {() => any} real */
function forward(call, to, args, real) {
  const place = log(call, to, args);
  const texts = () => frames.within(frames.ASIDE, () => args.map((each) => isObject(each) && encodeValue(each, call)));
  const before = texts();
  const changed = () => {
    const members = texts().map((text, at) =>
      text && text !== before[at] && !text.includes('{"$opaque":') && `"${at}":${text}`).filter(Boolean);
    return members.length ? `,"changed":{${members.join(',')}}` : '';
  };
  const { answers } = call.effect();
  const index = answers.length;
  const note = (/** @type {string} */ members) => {
    answers[index] = `{"to":${JSON.stringify(to)}${members}}`;
  };
  const returned = (/** @type {any} */ value) =>
    `,"return":${frames.within(frames.ASIDE, () => encodeValue(value, call.inputScope()))}${changed()}`;
  note(',"return":{"$opaque":"unfinished"}');
  let result;
  try {
    // After the call has its result, a callback is the test going on, and its calls are outermost again.
    result = call.settled && typeof to === 'number' ? frames.within(null, real) : call.aside(real);
  } catch (error) {
    note(errorMember(call, error));
    throw error;
  }
  if (!isPromise(result)) {
    note(returned(result));
    return result;
  }
  const arrived = expect(call, to, place);
  const settled = (/** @type {string} */ members) => {
    note(`${members},"async":true`);
    arrived();
  };
  /** @type {Promise<any>} */ (result)
    .then((value) => settled(returned(value)), (error) => settled(errorMember(call, error)));
  return result;
}

module.exports = { isPromise, answer, forward };
