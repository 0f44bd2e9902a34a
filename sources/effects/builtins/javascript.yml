# What the built-ins of JavaScript, Node.js and browsers do. docs/effects.md gives the keys.
- {names: globalThis global window self, alias: ""}
- {names: util.promisify, returns: first}
- {names: perf_hooks.performance, alias: performance}
- {names: crypto.webcrypto, alias: crypto}
- {names: NaN Infinity __dirname __filename path.sep os.EOL Math.PI Math.E, value: Scalar}
- {names: console.* process.stdout.write process.stderr.write, effect: Console}
- {names: Math.random crypto.randomUUID crypto.randomBytes crypto.randomInt, effect: Random, returns: Scalar}
- {names: crypto.getRandomValues, effect: Random | Mutate<$0>, returns: first}
- {names: Date.now performance.now process.hrtime process.hrtime.bigint process.uptime, effect: Clock, returns: Scalar}
- {names: Date, effect: Clock, bare: true, returns: Date}
- names: setTimeout setInterval setImmediate queueMicrotask process.nextTick timers.*
  effect: Timer
  callback: later
  at: 0
- {names: clearTimeout clearInterval clearImmediate, effect: Timer}
- {names: timers.promises.*, effect: Timer, promise: true}
- {names: process.env.*, read: Env<$name>, write: Env<$name>, value: Scalar}
- {names: process.env process.stdout process.stderr, effect: Unknown}
- {names: process.* navigator.* location.* sessionStorage.*, read: Unknown, effect: Unknown, returns: unknown}
- {names: fetch, effect: "Fetch<$method, $0> | Net<$0>", returns: Response, promise: true}
- {of: "Response#", names: json text arrayBuffer blob, promise: true}
- {of: net http https http2 tls dgram dns, names: "*", effect: Net<$0>, returns: unknown, callback: later}
- {of: dns.promises, names: "*", effect: Net<$0>, promise: true}
- {of: child_process, names: "*", effect: Run<$0>, returns: unknown, callback: later}
- {of: child_process, names: execSync execFileSync spawnSync, effect: Run<$0>}
- {names: os.*, effect: Sys<$name>}
- {of: fs, names: readFileSync readdirSync statSync lstatSync existsSync accessSync realpathSync readlinkSync, effect: FsRead<$0>}
- {of: fs, names: readFile readdir stat lstat exists access realpath readlink, effect: FsRead<$0>, callback: later, at: last}
- {of: fs.promises, names: readFile readdir stat lstat access realpath readlink, effect: FsRead<$0>, promise: true}
- {of: fs, names: writeFileSync appendFileSync mkdirSync mkdtempSync rmSync rmdirSync unlinkSync chmodSync, effect: FsWrite<$0>}
- {of: fs, names: writeFile appendFile mkdir mkdtemp rm rmdir unlink chmod, effect: FsWrite<$0>, callback: later, at: last}
- {of: fs.promises, names: writeFile appendFile mkdir mkdtemp rm rmdir unlink chmod, effect: FsWrite<$0>, promise: true}
- {of: fs, names: rename renameSync, effect: FsWrite<$0> | FsWrite<$1>, callback: later, at: 2}
- {of: fs.promises, names: rename, effect: FsWrite<$0> | FsWrite<$1>, promise: true}
- {of: fs, names: copyFile copyFileSync cp cpSync, effect: FsRead<$0> | FsWrite<$1>, callback: later, at: 2}
- {of: fs.promises, names: copyFile cp, effect: FsRead<$0> | FsWrite<$1>, promise: true}
- {names: fs.createReadStream, effect: FsRead<$0>, returns: unknown}
- {names: fs.createWriteStream, effect: FsWrite<$0>, returns: unknown}
- {names: fs.openSync, effect: "Open<$0, $1>", returns: FileHandle, release: closeSync close}
- {names: fs.promises.open, effect: "Open<$0, $1>", returns: FileHandle, release: close, promise: true}
- {names: fs.closeSync fs.close}
- {names: "FileHandle#close", promise: true}
- {names: fs.readSync fs.fstatSync, effect: FsRead}
- {names: fs.writeSync, effect: FsWrite}
- {of: "FileHandle#", names: read readFile stat, effect: FsRead, promise: true}
- {of: "FileHandle#", names: write writeFile appendFile, effect: FsWrite, promise: true}
- {names: document.cookie, read: CookieRead, write: CookieWrite, value: Scalar}
- {names: localStorage.getItem localStorage.key, effect: LocalStorageRead<$0>, returns: Scalar}
- {names: localStorage.setItem localStorage.removeItem localStorage.clear, effect: LocalStorageWrite<$0>}
- {names: localStorage.*, read: LocalStorageRead<$name>, write: LocalStorageWrite<$name>, value: Scalar}
- {of: "document Element# HTMLElement#", names: "*", effect: Dom, read: Dom, write: Dom, value: Element, callback: later}

- {names: Error, returns: instance}
- {names: RangeError TypeError SyntaxError ReferenceError EvalError URIError AggregateError, returns: instance, base: Error}
- {names: Error.captureStackTrace structuredClone Buffer.* Symbol.* Object.getOwnPropertyDescriptor}
- {names: assert assert.*, effect: Throw<AssertionError>}
- {names: AssertionError, base: Error}
- names: >-
    Math.* Number Number.* String String.* Boolean BigInt BigInt.* Symbol parseInt parseFloat isNaN isFinite encodeURI
    decodeURI encodeURIComponent decodeURIComponent atob btoa Array.isArray ArrayBuffer.isView Object.is Object.hasOwn
    Object.isFrozen Date.parse Date.UTC Reflect.has path.* util.format util.inspect Scalar#* String#* Number#* Date#*
  returns: Scalar
- {names: JSON.parse JSON.stringify, callback: now}
- {names: Object.keys Object.getOwnPropertyNames Reflect.ownKeys Array, returns: Array}
- {names: Object.values, returns: list}
- {names: Object.entries, returns: Entries}
- {names: Array.from, returns: list, callback: now, at: 1}
- {names: Array.of, returns: Array, stores: all}
- {names: Object.assign, effect: Mutate<$0>, stores: members, returns: first}
- {names: Object.create Object.fromEntries Object.getPrototypeOf Reflect.get, returns: unknown}
- {names: Object Object.freeze Object.seal, returns: first}
- {of: Object Reflect, names: defineProperty defineProperties setPrototypeOf set deleteProperty, effect: Mutate<$0>, returns: first}
- {names: Set WeakSet, returns: Set, stores: elements}
- {names: Map WeakMap, returns: Map, stores: elements}
- {names: RegExp Intl.* TextEncoder TextDecoder URL URLSearchParams ArrayBuffer, returns: instance}
- {names: Uint8Array Uint16Array Uint32Array Int8Array Int16Array Int32Array Float32Array Float64Array, returns: Array}
- {names: "RegExp#test RegExp#exec TextEncoder#encode TextDecoder#decode Intl.NumberFormat#* Intl.Collator#*"}
- {names: "Function#bind", returns: receiver}
- {names: Promise, returns: Promise, callback: executor, at: 0}
- {names: Promise.resolve Promise.reject, returns: first, promise: true}
- {of: Promise, names: all allSettled race any, returns: unknown, promise: true}
- {of: "Promise#", names: then catch finally, returns: produced, promise: true, callback: promise, at: 0}
- {of: "Object#", names: toString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable, returns: Scalar, guess: true}
- {of: "Array# Map# Set#", names: length size, value: Scalar}
- {of: "Array#", names: push unshift, effect: Mutate<$this>, stores: all, returns: Scalar, guess: true}
- {of: "Array#", names: pop shift, effect: Mutate<$this>, returns: element, guess: true}
- {of: "Array#", names: splice, effect: Mutate<$this>, stores: all, returns: copy, guess: true}
- {of: "Array#", names: reverse copyWithin fill, effect: Mutate<$this>, stores: all, returns: receiver, guess: true}
- {of: "Array#", names: sort, effect: Mutate<$this>, returns: receiver, callback: now, at: 0, guess: true}
- {of: "Array#", names: slice subarray toReversed toSpliced, returns: copy, guess: true}
- {of: "Array#", names: concat, returns: copy, stores: elements, guess: true}
- {of: "Array#", names: flat flatMap, returns: unknown, callback: now, guess: true}
- {of: "Array#", names: filter toSorted, returns: copy, callback: now, at: 0, guess: true}
- {of: "Array#", names: map, returns: mapped, callback: now, at: 0, guess: true}
- {of: "Array#", names: find findLast, returns: element, callback: now, at: 0}
- {of: "Array# Map# Set#", names: forEach some every findIndex findLastIndex, returns: Scalar, callback: now, at: 0, guess: true}
- {of: "Array#", names: reduce reduceRight, returns: folded, callback: fold, at: 0, guess: true}
- {of: "Array#", names: indexOf lastIndexOf includes join, returns: Scalar, guess: true}
- {of: "Array# Map#", names: at get, returns: element}
- {of: "Array# Map# Set#", names: values keys, returns: list}
- {of: "Array# Map# Set#", names: entries, returns: Entries}
- {of: "Map# Set# WeakMap# WeakSet#", names: has, returns: Scalar}
- {of: "Map# Set# WeakMap# WeakSet#", names: set add delete clear, effect: Mutate<$this>, stores: last, returns: receiver}
- of: "Scalar#"
  names: >-
    trim trimStart trimEnd toLowerCase toUpperCase charAt charCodeAt codePointAt startsWith endsWith substring substr
    padStart padEnd repeat normalize localeCompare toFixed toPrecision toISOString getTime
  returns: Scalar
  guess: true
- {of: "Scalar#", names: replace replaceAll, returns: Scalar, callback: now, guess: true}
- {of: "Scalar#", names: match matchAll, guess: true}
- {of: "Scalar#", names: split, returns: list, guess: true}
- of: "Date#"
  names: >-
    setTime setDate setMonth setFullYear setHours setMinutes setSeconds setMilliseconds setUTCDate setUTCMonth
    setUTCFullYear setUTCHours setUTCMinutes setUTCSeconds setUTCMilliseconds
  effect: Mutate<$this>
  returns: Scalar
