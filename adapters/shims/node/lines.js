// Writes batches of JSON lines to a descriptor, blocking until they are out.
'use strict';

const { writeSync } = require('fs');

// Before Node 12, JSON.stringify leaves a lone surrogate raw, and UTF-8 would replace it.
const ESCAPES_SURROGATES = JSON.stringify('\ud800').length > 3;
const SURROGATES = /[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]/g;
const BATCH = 1 << 16;

let buffer = Buffer.allocUnsafeSlow(BATCH * 4);

/** @param {number} descriptor @param {string} lines */
function writeLines(descriptor, lines) {
  const text = ESCAPES_SURROGATES ? lines
    : lines.replace(SURROGATES, (units) => units.length === 2 ? units : `\\u${units.charCodeAt(0).toString(16)}`);
  if (buffer.length < text.length * 3) buffer = Buffer.allocUnsafeSlow(text.length * 3);
  const length = buffer.write(text);
  for (let at = 0; at < length;) at += writeSync(descriptor, buffer, at, length - at);
}

module.exports = { BATCH, writeLines };
