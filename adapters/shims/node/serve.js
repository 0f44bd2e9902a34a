// Serves a program over the protocol: requests on descriptor 3, replies on descriptor 4. Reading blocks, so the event
// loop turns only while a call waits, and a reply never depends on how the requests fell into chunks.
'use strict';

const { readSync, writeSync } = require('fs');
const { setImmediate, setTimeout } = require('timers');
const { setup } = require('./setup');
const frames = require('./frames');
const { BATCH, writeLines } = require('./lines');
const { load, hello } = require('./program');
const { ServedCall } = require('./served_call');

const REQUESTS = 3;
const REPLIES = 4;
const NEWLINE = 10;
const HOLD_MS = 25;

const { parse, stringify } = JSON;
const { now } = Date;
const exit = process.exit.bind(process);
const coverage = setup.probed ? require('./probes') : setup.coverage ? require('./coverage') : null;

let input = Buffer.allocUnsafeSlow(BATCH);
let unread = 0;
/** The requests of the chunk in hand, of which `next` is the first not yet begun. @type {any[]} */
let requests = [];
let next = 0;
let tagged = false;

let held = '';
let flushedAt = now();
let flushScheduled = false;
/** The call that the loop has stopped for. @type {ServedCall | null} */
let awaited = null;
/** @type {{type: string, message: string} | null} */
let loadError = null;

function flush() {
  const text = held;
  held = '';
  if (text !== '') writeLines(REPLIES, text);
  flushedAt = now();
}

/** Reads at least one whole line, and returns false at the end of the input. */
function readChunk() {
  for (;;) {
    if (unread === input.length) input = Buffer.concat([input], input.length * 2);
    const count = readSync(REQUESTS, input, unread, Math.min(BATCH, input.length - unread), null);
    if (count === 0) return false;
    const last = input.subarray(unread, unread + count).lastIndexOf(NEWLINE);
    const end = unread + last;
    unread += count;
    if (last < 0) continue;
    const text = input.toString('utf8', 0, end);
    unread = input.copy(input, 0, end + 1, unread);
    tagged = text.includes('$') && text.includes('{"$');
    requests = parse(`[${text.replace(/\n/g, ',')}]`);
    next = 0;
    flushedAt = now();
    return true;
  }
}

/** @param {ServedCall} call @param {string} members */
function reply(call, members) {
  const { id, cover } = call.request;
  held += '{"id":' + id + members + (cover && coverage ? coverage.members(call.thrown) : '') + '}\n';
  if (call !== awaited) return;
  awaited = null;
  frames.within(null, () => setImmediate(serve));
}

/** @param {any} request `$hello` or `$coverage`, or any if the program did not load */
function answerItself({ id, op }) {
  if (loadError !== null) held += `${stringify({ id, error: loadError })}\n`;
  else held += `${stringify({ id, return: op === '$hello' ? hello() : coverage ? coverage.missed() : {} })}\n`;
}

/** @param {ServedCall} call */
function wait(call) {
  awaited = call;
  if (flushScheduled) return;
  flushScheduled = true;
  setTimeout(() => {
    flushScheduled = false;
    flush();
  }, HOLD_MS).unref();
}

function serve() {
  do {
    while (next < requests.length) {
      if (held.length >= BATCH || now() - flushedAt >= HOLD_MS) flush();
      const request = requests[next++];
      if (loadError !== null || request.op === '$hello' || request.op === '$coverage') {
        answerItself(request);
        continue;
      }
      if (coverage) coverage.begin(Boolean(request.cover));
      const call = new ServedCall(request, reply);
      call.run(tagged);
      if (!call.ended) return wait(call);
    }
    flush();
  } while (readChunk());
  return exit(0);
}

process.on('exit', flush);
process.on('beforeExit', () => {
  const what = awaited === null ? 'loading the program' : `${awaited.request.subject}.${awaited.request.op}`;
  writeSync(2, `${what} waits for a promise that nothing is left to settle\n`);
  exit(1);
});

require('./ambient').observeRealm(global);
load().then((error) => {
  loadError = error;
  frames.hook.enable();
  // An immediate starts with no promise's context, and after the work that loading queued.
  setImmediate(serve);
});
