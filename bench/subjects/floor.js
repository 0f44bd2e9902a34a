'use strict';
// The floor: reads a call, makes it, writes the result. With an argument it is a driver, and writes nothing.
const fs = require('fs');
const readline = require('readline');
const subject = require('./subject');

const driving = process.argv.length > 2;
const input = driving ? fs.createReadStream(process.argv[2]) : process.stdin;
// Python's and Ruby's stdout is buffered, and Node's is not.
let pending = '';
readline
  .createInterface({ input })
  .on('line', (line) => {
    const request = JSON.parse(line);
    const result = subject[request.op](...request.args);
    if (driving) return;
    pending += JSON.stringify({ return: result }) + '\n';
    if (pending.length < 65536) return;
    process.stdout.write(pending);
    pending = '';
  })
  .on('close', () => process.stdout.write(pending));
