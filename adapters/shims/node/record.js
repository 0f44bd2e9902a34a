// Preloaded into every Node process and worker thread of a driver, through NODE_OPTIONS, to record its calls.
'use strict';

/** Node 10 has no threads. */
function thread() {
  if (!require('module').builtinModules.includes('worker_threads')) return 'main';
  const { isMainThread, parentPort } = require('worker_threads');
  return isMainThread ? 'main' : parentPort ? 'worker' : 'loader';
}

// A process that outlives the recording finds the setup gone, and runs as if there had been none.
const hasSetup = require('fs').existsSync(process.env.UNDERSTUDY_SETUP || '');
const recording = hasSetup && require('./setup').setup.output !== null;
if (recording && thread() !== 'loader') require('./recorder').start(thread() === 'worker');
