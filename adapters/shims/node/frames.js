// Knows which observed call the running code belongs to, also after an `await` or in a timer, and when the work that
// a call left behind has ended. Code that makes no promise or timer pays only for a variable.
'use strict';

const { createHook, executionAsyncId } = require('async_hooks');
const { setImmediate, setTimeout } = require('timers');

/**
 * In a muted frame (a callback, an external, the shim's own reading) calls are inner, and effects are not the call's.
 * @typedef {import('./call').Call} Call
 * @typedef {{call: Call | null, muted: boolean}} Frame
 */

const LONGEST_TIMER_MS = 1000;
const LONGEST_WAIT_MS = 2000;
const { now } = Date;

/** @type {Frame} */
const ASIDE = { call: null, muted: true };
/** The frame on the stack; null for none at all, undefined to ask `owners`. @type {Frame | null | undefined} */
let running;
/** The frame in which each promise, timer and request of an unfinished call was made. @type {Map<number, Frame>} */
const owners = new Map();
/** Told of every async resource. @type {((id: number, type: string, trigger: number, resource: any) => void)[]} */
const listeners = [];

/** @returns {Frame | null} */
function current() {
  if (running !== undefined) return running;
  const frame = owners.size === 0 ? undefined : owners.get(executionAsyncId());
  // What a callback started, such as the next test, is on its own once the call has its result.
  return frame === undefined || (frame.muted && frame.call !== null && frame.call.settled) ? null : frame;
}

/** The call that an effect here and now belongs to. */
function observing() {
  const frame = current();
  return frame === null || frame.muted ? null : frame.call;
}

/** Returns what to enter again afterwards. @param {Frame | null | undefined} frame */
function enter(frame) {
  const outer = running;
  running = frame;
  return outer;
}

/** @template T @param {Frame | null} frame @param {() => T} action */
function within(frame, action) {
  const outer = enter(frame);
  try {
    return action();
  } finally {
    running = outer;
  }
}

const hook = createHook({
  init(id, type, trigger, resource) {
    for (let index = 0; index < listeners.length; index++) listeners[index](id, type, trigger, resource);
    const frame = current();
    if (frame === null || frame.call === null || frame.call.ended) return;
    const { call } = frame;
    owners.set(id, frame);
    (call.resources || (call.resources = [])).push(id);
    if (frame.muted) return;
    call.leftWork = true;
    if (type !== 'PROMISE') (call.work || (call.work = new Map())).set(id, resource);
  },
  after(id) {
    const frame = owners.get(id);
    if (frame !== undefined && frame.call !== null && frame.call.work !== null) frame.call.work.delete(id);
  },
});

/** Whether a resource will call back once, and soon. Intervals, sockets and long timers may never. @param {any} work */
function isDue(work) {
  if (work._destroyed) return false;
  if (!('_onTimeout' in work)) return Boolean(work._onImmediate || work.oncomplete || work.ondone || work.promise);
  const keepsAlive = work.hasRef ? work.hasRef() : !work._handle;
  return Boolean(work._onTimeout) && keepsAlive && !work._repeat && work._idleTimeout <= LONGEST_TIMER_MS;
}

/** Ends the call once its pending work has. @param {Call} call @param {boolean} keepAlive */
function linger(call, keepAlive) {
  const deadline = now() + LONGEST_WAIT_MS;
  const schedule = (/** @type {() => {unref(): unknown}} */ start) => {
    const timer = within(null, start);
    if (!keepAlive) timer.unref();
  };
  const check = () => {
    const busy = call.awaited > 0 || (call.work !== null && Array.from(call.work.values()).some(isDue));
    // Node 10 runs no microtasks between timers, so the check itself is always an immediate.
    if (busy && now() < deadline) schedule(() => setTimeout(() => schedule(() => setImmediate(check)), 1));
    else call.end();
  };
  schedule(() => setImmediate(check));
}

/** @param {number[]} resources those of a call that has ended */
function release(resources) {
  for (const id of resources) owners.delete(id);
}

module.exports = { ASIDE, hook, listeners, current, observing, enter, within, linger, release };
