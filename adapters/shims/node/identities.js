// The numbers by which the protocol names subject objects and callbacks.
'use strict';

/** The subject of each subject class's prototype. @type {WeakMap<object, string>} */
const subjectPrototypes = new WeakMap();
/** @type {WeakMap<object, number>} */
const objectNumbers = new WeakMap();
/** @type {WeakMap<Function, number>} */
const callbackNumbers = new WeakMap();
/** When serving, the objects that requests may name. @type {Map<number, any>} */
const liveObjects = new Map();

/** The nearest subject that the value is an instance of. @param {any} value */
function subjectOf(value) {
  if (typeof value !== 'object' || value === null) return undefined;
  for (let parent = Object.getPrototypeOf(value); parent !== null; parent = Object.getPrototypeOf(parent)) {
    const subject = subjectPrototypes.get(parent);
    if (subject !== undefined) return subject;
  }
  return undefined;
}

module.exports = { subjectPrototypes, objectNumbers, callbackNumbers, liveObjects, subjectOf };
