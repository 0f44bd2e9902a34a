// The coverage of one script. V8 reports nested ranges, and leaves out those that ran as often as their parent, so the
// ranges of two calls cannot be compared. They are therefore read at fixed points: wherever a block may start.
'use strict';

const { tokens } = require('./tokens');

/**
 * @typedef {import('./tokens').Token} Token
 * @typedef {import('inspector').Profiler.FunctionCoverage} FunctionCoverage
 * A branch is missed if its `condition` ran and its `arm` did not, or if a `twoWay` arm ran every time.
 * @typedef {{condition: number, arm: number, twoWay: boolean}} Branch
 */

const BEFORE_BLOCK = /^(?:[{};?:)]|&&|\|\||\?\?|=>|else)$/;
const NO_CODE = /^(?:[{}()[\];,?:.]|&&|\|\||\?\?|=>?|else|try|finally|do)$/;

/** The first token after `at` that is as shallow as it and passes the test. @param {Token[]} all @param {number} at */
function following(all, at, /** @type {(text: string) => boolean} */ test) {
  let index = at + 1;
  while (index < all.length && (all[index].depth > all[at].depth || !test(all[index].text))) index++;
  return index;
}

/** The branches, by token. @param {Token[]} all @returns {Branch[]} */
function branchesOf(all) {
  /** @type {Branch[]} */
  const branches = [];
  /** @type {number[]} */
  const switches = [];
  all.forEach(({ text, depth }, at) => {
    if (at + 1 === all.length || (at > 0 && all[at - 1].text === '.')) return;
    const next = all[at + 1].text;
    if (/^(?:if|while|for)$/.test(text) && next === '(') {
      branches.push({ condition: at, arm: following(all, at, (each) => each === ')') + 1, twoWay: text === 'if' });
    } else if (/^(?:&&|\|\||\?\?)$/.test(text) && at > 0) {
      branches.push({ condition: at - 1, arm: at + 1, twoWay: false });
    } else if (text === '?' && at > 0) {
      let open = 1;
      const colon = following(all, at, (each) => (open += Number(each === '?') - Number(each === ':')) === 0);
      for (const arm of [at + 1, colon + 1]) branches.push({ condition: at - 1, arm, twoWay: false });
    } else if (text === 'switch') {
      switches[depth + 1] = at;
    } else if (switches[depth] !== undefined && (text === 'case' ? next !== ':' : text === 'default' && next === ':')) {
      branches.push({ condition: switches[depth], arm: at, twoWay: false });
    }
  });
  return branches.filter(({ arm }) => arm < all.length);
}

/** FNV-1a. @param {string} text */
function hash(text) {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return value >>> 0;
}

class ScriptCoverage {
  /**
   * @param {string} name the same in every process and checkout
   * @param {string} code as V8 ran it
   * @param {(line: number, column: number) => number} sourceLine 0 for code that has no source
   */
  constructor(name, code, sourceLine) {
    const all = Array.from(tokens(code));
    const branches = branchesOf(all);
    const inBranch = new Set(branches.map(({ arm }) => arm));
    branches.forEach(({ condition }) => inBranch.add(condition));
    /** @type {{offset: number, line: number, isCode: boolean}[]} */
    this.points = [];
    const pointOf = new Map();
    let line = 1;
    let lineStart = 0;
    let blockPending = true;
    all.forEach(({ text, at, startsLine }, index) => {
      for (let end = code.indexOf('\n', lineStart); end >= 0 && end < at; end = code.indexOf('\n', lineStart)) {
        line++;
        lineStart = end + 1;
      }
      const isCode = (blockPending || startsLine) && !NO_CODE.test(text);
      blockPending = BEFORE_BLOCK.test(text) || ((blockPending || startsLine) && !isCode);
      if (!isCode && !inBranch.has(index)) return;
      pointOf.set(index, this.points.length);
      this.points.push({ offset: at, line: sourceLine(line, at - lineStart + 1), isCode });
    });
    this.branches = branches.map(({ condition, arm, twoWay }) =>
      ({ condition: pointOf.get(condition), arm: pointOf.get(arm), twoWay }));
    this.seed = hash(name);
    this.counts = new Float64Array(this.points.length);
    this.totals = new Float64Array(this.points.length);
  }

  /** The first point at or after an offset. @param {number} offset */
  pointAt(offset) {
    let [low, high] = [0, this.points.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.points[middle].offset < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * Adds what ran since V8 last reported.
   * @param {FunctionCoverage[]} functions outer ones first @param {number[]} pieces
   */
  add(functions, pieces) {
    const { counts, totals } = this;
    counts.fill(0);
    for (const { ranges } of functions) {
      for (const { startOffset, endOffset, count } of ranges) {
        counts.fill(count, this.pointAt(startOffset), this.pointAt(endOffset));
      }
    }
    for (let point = 0; point < counts.length; point++) {
      if (counts[point] === 0) continue;
      totals[point] += counts[point];
      pieces.push(((this.seed + point) >>> 0) * 32 + (31 - Math.clz32(counts[point])));
    }
    // Skipping an `if` that has no `else` runs no code of its own.
    for (const { condition, arm, twoWay } of this.branches) {
      const skipped = twoWay ? counts[condition] - counts[arm] : 0;
      if (skipped > 0) pieces.push(((this.seed + counts.length + arm) >>> 0) * 32 + (31 - Math.clz32(skipped)));
    }
  }

  missed() {
    const { points, totals } = this;
    const linesOf = (/** @type {{line: number}[]} */ some) =>
      Array.from(new Set(some.map(({ line }) => line))).filter(Boolean).sort((one, other) => one - other);
    const lines = linesOf(points.filter(({ isCode }) => isCode));
    const reached = new Set(linesOf(points.filter(({ isCode }, point) => isCode && totals[point] > 0)));
    const branches = this.branches.filter(({ condition, arm, twoWay }) =>
      totals[condition] > 0 && (totals[arm] === 0 || (twoWay && totals[arm] === totals[condition])));
    return {
      lines: lines.length,
      missed_lines: lines.filter((line) => !reached.has(line)),
      missed_branches: linesOf(branches.map(({ condition }) => points[condition])),
    };
  }
}

module.exports = { ScriptCoverage };
