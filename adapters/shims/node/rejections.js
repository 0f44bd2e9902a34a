// Follows a promise that the legacy returned. That counts as handling it, so a rejection which nobody else handles is
// raised again, and ends the process or fails the test as it would have.
'use strict';

const frames = require('./frames');

const { nextTick } = process;

/** The async ids of followed promises that nothing else has been chained to. @type {Set<number>} */
const unhandled = new Set();
/** The id of the promise that the newest one was chained to. */
let lastParent = 0;
/** The promises that each call chained to itself. @type {WeakMap<object, Set<number>>} */
const chained = new WeakMap();

frames.listeners.push((id, type, parent) => {
  if (type !== 'PROMISE') return;
  lastParent = parent;
  if (unhandled.size > 0) unhandled.delete(parent);
  const frame = frames.current();
  if (frame === null || frame.call === null) return;
  chained.set(frame.call, (chained.get(frame.call) || new Set()).add(parent));
});

/**
 * @param {PromiseLike<any>} promise @param {import('./call').Call} call
 * @param {(value: any) => void} fulfilled @param {(error: any) => void} rejected
 */
function follow(promise, call, fulfilled, rejected) {
  lastParent = 0;
  promise.then((value) => {
    unhandled.delete(id);
    try {
      frames.within(frames.ASIDE, () => fulfilled(value));
    } catch {
      call.settle(',"return":{"$opaque":"unreadable"}');
    }
  }, (error) => {
    rejected(error);
    // Node looks for unhandled rejections once microtasks and ticks have run out.
    if (unhandled.has(id)) nextTick(() => nextTick(() => unhandled.delete(id) && Promise.reject(error)));
  });
  const id = lastParent;
  // Only of a promise that the call made is every handler known.
  const isNew = call.resources !== null && call.resources.includes(id);
  if (isNew && !(chained.get(call) || new Set()).has(id)) unhandled.add(id);
}

module.exports = { follow };
