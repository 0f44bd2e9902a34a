// Counts the probes in the copies of the program's files that `probed` names; docs/shims.md describes them.
'use strict';

const { raisedAt } = require('./origins');

/** @type {Map<number, number>} */
const counts = new Map();
/** The last operand of each comparison. @type {Map<number, any>} */
const operands = new Map();

/** @type {Record<string, (probe: number, value: any) => any>} */
const probes = {
  t(probe, value) {
    const way = value ? probe + 1 : probe;
    counts.set(way, (counts.get(way) || 0) + 1);
    return value;
  },
  l(probe, value) {
    operands.set(probe, value);
    return value;
  },
  r(probe, value) {
    const left = operands.get(probe - 4);
    const apart = typeof left === 'number' && typeof value === 'number' ? left - value : left === value ? 0 : NaN;
    if (apart === 0 || apart === 1 || apart === -1) counts.set(-(probe + apart + 2), 1);
    return value;
  },
};
Object.defineProperty(global, '_understudy', { value: probes });

function begin() {
  counts.clear();
}

/** The `coverage` and `raised_at` of the call that has just ended. @param {any} thrown */
function members(thrown) {
  const pieces = Array.from(counts, ([way, count]) => way * 32 + 31 - Math.clz32(count));
  const place = raisedAt(thrown);
  return `,"coverage":[${pieces}]${place ? `,"raised_at":${JSON.stringify(place)}` : ''}`;
}

// The program's own frame may lie below many of a library's.
Error.stackTraceLimit = 50;

module.exports = { begin, members, missed: () => ({}) };
