// The file that this process or worker thread records to. Nothing that goes wrong here reaches the driver's code.
'use strict';

const { closeSync, openSync, writeSync } = require('fs');
const { join } = require('path');
const frames = require('./frames');
const { BATCH, writeLines } = require('./lines');
const { setup } = require('./setup');

const { nextTick } = process;
const stem = join(String(setup.output), `node-${process.pid}-${process.hrtime().join('')}`);

/** @type {number | undefined} */
let descriptor;
let held = '';
let lastTest = '';
let scheduled = false;
let batching = true;
let warned = false;

/** Tells the user, once, that the recording is incomplete. @param {any} error */
function warn(error) {
  if (!warned) writeSync(2, `understudy: some calls of process ${process.pid} were not recorded: ${error}\n`);
  warned = true;
}

function flush() {
  const text = held;
  held = '';
  try {
    if (descriptor === undefined) descriptor = openSync(`${stem}.jsonl`, 'wx');
    writeLines(descriptor, text);
  } catch (error) {
    warn(error);
    markLoss();
  }
}

function markLoss() {
  try {
    closeSync(openSync(`${stem}.lost`, 'w'));
  } catch (error) {
    warn(error);
  }
}

function flushLater() {
  scheduled = false;
  if (held !== '') flush();
}

/** Lines are out before the event loop turns, as test runners kill idle workers. @param {string} line */
function write(line) {
  held += line;
  if (held.length >= BATCH || !batching) {
    flush();
  } else if (!scheduled) {
    scheduled = true;
    frames.within(null, () => nextTick(flushLater));
  }
}

/** @param {string} test @param {string} line */
function writeCall(test, line) {
  if (test !== lastTest) held += `{"test":${JSON.stringify(test)}}\n`;
  lastTest = test;
  write(line);
}

/** For when there may be no next tick. */
function stopBatching() {
  batching = false;
  flushLater();
}

module.exports = { write, writeCall, stopBatching, warn };
