'use strict';
// Versions of plug-ins, and the ranges that manifests ask for.

const VERSION = /^v?(?<core>\d+\.\d+\.\d+)(?:-(?<pre>[\da-zA-Z.]+))?(?:\+[\da-zA-Z.]+)?$/;

function read(text) {
  const match = text.match(VERSION);
  if (!match) throw new SyntaxError(`bad version: ${text}`);
  const { core, pre } = match.groups;
  const labels = pre ? pre.split('.').map((label) => (/^\d+$/.test(label) ? Number(label) : label)) : [];
  return { core: core.split('.').map(Number), labels };
}

const sign = (x, y) => (x > y) - (x < y);
const byPart = (x, y) => sign(typeof x, typeof y) || sign(x, y);
const byParts = (xs, ys) =>
  xs.slice(0, ys.length).map((x, i) => byPart(x, ys[i])).find(Boolean) || sign(xs.length, ys.length);
const rank = (a, b) =>
  byParts(a.core, b.core) || sign(!a.labels.length, !b.labels.length) || byParts(a.labels, b.labels);
const sharePrefix = (a, b, size) => a.core.slice(0, size).every((part, i) => part === b.core[i]);

const TESTS = {
  '>=': (v, w) => rank(v, w) >= 0,
  '<=': (v, w) => rank(v, w) <= 0,
  '>': (v, w) => rank(v, w) > 0,
  '<': (v, w) => rank(v, w) < 0,
  '=': (v, w) => rank(v, w) === 0,
  '~': (v, w) => rank(v, w) >= 0 && sharePrefix(v, w, 2),
  '^': (v, w) => rank(v, w) >= 0 && sharePrefix(v, w, w.core.findIndex(Boolean) + 1 || 3),
};

function readTerm(term) {
  const op = Object.keys(TESTS).find((prefix) => term.startsWith(prefix)) || '';
  return { test: TESTS[op || '='], bound: read(term.slice(op.length)) };
}

function satisfies(version, range) {
  const v = read(version);
  const terms = range.split(' ').filter((term) => term && term !== '*').map(readTerm);
  const invited = terms.some(({ bound }) => bound.labels.length > 0 && sharePrefix(v, bound, 3));
  return (v.labels.length === 0 || invited) && terms.every(({ test, bound }) => test(v, bound));
}

const compare = (a, b) => rank(read(a), read(b));
const newest = (versions, range) =>
  versions.filter((version) => satisfies(version, range)).sort((a, b) => compare(b, a))[0] || null;

module.exports = { compare, satisfies, newest };
