# What the built-ins of JavaScript, Node.js and browsers do. docs/effects.md gives the keys.

# What the language calls by itself, and what a built-in may call on its arguments.
- {names: <text>, implicit: toString valueOf Symbol.toPrimitive $elements}
- {names: <key>, implicit: toString Symbol.toPrimitive}
- {names: <iterate>, implicit: Symbol.iterator Symbol.asyncIterator}
- {names: <step>, implicit: next return}
- {names: <await>, implicit: then}
- {names: <copy> <computed>, implicit: $getters}
- {names: <any>, implicit: $maybe <text>}
- {names: <body>, returns: Scalar, implicit: none}

# What can throw, besides input and output. The types and results that a loop uses up.
- {of: <fails>, names: JSON.parse BigInt URL decodeURI decodeURIComponent atob Promise.reject}
- of: <iterator>
  names: >-
    Iterator IterableIterator IteratorObject Generator AsyncIterator AsyncIterableIterator AsyncGenerator Readable
    ReadableStream ReadStream IncomingMessage Array#values Array#keys Array#entries Map#values Map#keys Map#entries
    Set#values Set#keys Set#entries

- {names: globalThis global window self, alias: ""}
- {names: util.promisify, returns: first}
- {names: perf_hooks.performance, alias: performance}
- {names: crypto.webcrypto, alias: crypto}
- {names: NaN Infinity __dirname __filename path.sep os.EOL Math.PI Math.E, value: Scalar}
- {names: console.* process.stdout.write process.stderr.write, effect: Console}
- {names: Math.random crypto.randomUUID crypto.randomBytes crypto.randomInt, effect: Random, returns: Scalar}
- {names: crypto.getRandomValues, effect: Random | Mutate<$0>, returns: first}
- {names: Date.now performance.now process.hrtime process.hrtime.bigint process.uptime, effect: Clock, returns: Scalar}
- {names: Date, effect: Clock, bare: new, returns: Date}
- names: setTimeout setInterval setImmediate queueMicrotask process.nextTick timers.*
  effect: Timer
  callback: later
  at: 0
- {names: clearTimeout clearInterval clearImmediate, effect: Timer}
- {names: timers.promises.*, effect: Timer, promise: true}
- {names: process.env.*, read: Env<$name>, write: Env<$name>, value: Scalar}
- {names: process.env process.stdout process.stderr, effect: Unknown}
- {of: process navigator location history screen sessionStorage import.meta.env Deno Bun, names: "*", read: Unknown, effect: Unknown, returns: unknown}
- {names: innerWidth innerHeight outerWidth outerHeight scrollX scrollY devicePixelRatio, read: Unknown, value: Scalar}
- {names: fetch, effect: "Fetch<$method, $0> | Net<$0>", returns: Response, promise: true}
- {of: "Response#", names: json text arrayBuffer blob, promise: true}
- {of: "Response#", names: ok status statusText url redirected, value: Scalar}
- {names: "Response#headers", value: Headers}
- {names: "AbortController#signal", value: data}
- {names: Headers AbortController, returns: instance}
- {of: "Headers# URLSearchParams#", names: get getAll has toString, returns: Scalar}
- {of: "Headers# URLSearchParams#", names: set append delete sort, effect: Mutate<$this>}
- {names: "URL#searchParams", value: URLSearchParams}
- {of: net http https http2 tls dgram dns, names: "*", effect: Net<$address>, returns: Socket, callback: later}
- {of: "Socket#", names: "on once end write close destroy setEncoding setTimeout resume pause", effect: Net, shared: true, returns: receiver, callback: later}
- {of: dns.promises, names: "*", effect: Net<$0>, promise: true}
- {of: child_process, names: "*", effect: Run<$0>, returns: unknown, callback: later}
- {of: child_process, names: execSync execFileSync spawnSync, effect: Run<$0>}
- {names: os.*, effect: Sys<$name>}
- {of: fs, names: readdirSync statSync lstatSync existsSync accessSync realpathSync readlinkSync, effect: FsRead<$0>}
- {of: fs, names: readdir stat lstat exists access realpath readlink, effect: FsRead<$0>, callback: later, at: last}
- {of: fs.promises, names: readdir stat lstat access realpath readlink, effect: FsRead<$0>, promise: true}
- {names: fs.readFileSync, effect: "Open<$0, $flag>"}
- {names: fs.readFile, effect: "Open<$0, $flag>", callback: later, at: last}
- {names: fs.promises.readFile, effect: "Open<$0, $flag>", promise: true}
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
- {names: fs.fstatSync, effect: FsRead, shared: true}
- {names: fs.readSync, effect: FsRead | Mutate<$1>, shared: true}
- {names: fs.writeSync fs.fsyncSync, effect: FsWrite, shared: true}
- {of: "Stats#", names: isFile isDirectory isSymbolicLink, returns: Scalar, guess: true}
- {names: "FileHandle#read", effect: FsRead | Mutate<$0>, shared: true, promise: true}
- {of: "FileHandle#", names: readFile stat, effect: FsRead, shared: true, promise: true}
- {of: "FileHandle#", names: write writeFile appendFile, effect: FsWrite, shared: true, promise: true}
- {names: document.cookie, read: CookieRead, write: CookieWrite, value: Scalar}
- {names: localStorage.getItem localStorage.key, effect: LocalStorageRead<$0>, returns: Scalar}
- {names: localStorage.setItem localStorage.removeItem localStorage.clear, effect: LocalStorageWrite<$0>}
- {names: localStorage.*, read: LocalStorageRead<$name>, write: LocalStorageWrite<$name>, value: Scalar}
- of: >-
    document Document# Node# Element# SVGElement# HTMLElement# HTMLAnchorElement# HTMLButtonElement# HTMLCanvasElement#
    HTMLDivElement# HTMLFormElement# HTMLImageElement# HTMLInputElement# HTMLSelectElement# HTMLSpanElement#
    HTMLTextAreaElement#
  names: "*"
  effect: Dom
  read: Dom
  write: Dom
  value: Element
  callback: later

- {names: Error, returns: instance}
- {names: RangeError TypeError SyntaxError ReferenceError EvalError URIError AggregateError, returns: instance, base: Error}
- {names: Error.captureStackTrace Buffer.* Symbol.*}
- {names: structuredClone, implicit: $getters $members}
- {of: Object Reflect, names: getOwnPropertyDescriptor getOwnPropertyDescriptors getPrototypeOf, returns: unknown, implicit: none}
- {names: assert assert.*, effect: Throw<AssertionError>}
- {names: AssertionError, base: Error}
- names: >-
    Math.* Number.* String.* BigInt BigInt.* Symbol parseInt parseFloat isNaN isFinite encodeURI decodeURI
    encodeURIComponent decodeURIComponent escape unescape atob btoa Date.parse Date.UTC path.* util.format util.inspect
    Scalar#* String#* Number#* Date#* Buffer#toString
  returns: Scalar
- {names: String Number, returns: Scalar, implicit: <text>}
- names: Boolean Array.isArray ArrayBuffer.isView Object.is Object.hasOwn Object.isFrozen Object.isSealed Object.isExtensible Reflect.has
  returns: Scalar
  implicit: none
- {names: JSON.parse, callback: now}
- {names: JSON.stringify, returns: Scalar, callback: now, implicit: toJSON $getters $members}
- {names: Object.keys Object.getOwnPropertyNames Object.getOwnPropertySymbols Reflect.ownKeys, returns: Array, implicit: none}
- {names: Object.values, returns: list, implicit: $getters}
- {names: Object.entries, returns: Entries, implicit: $getters}
- {names: Array.from, returns: mapped, callback: now, at: 1, implicit: <iterate>}
- {names: Array Array.of, returns: Array, stores: all}
- {names: Object.groupBy, returns: nested, callback: now, at: 1, implicit: <iterate>}
- {names: Map.groupBy, returns: Map, stores: unknown, callback: now, at: 1, implicit: <iterate>}
- {names: Object.assign, effect: Mutate<$0>, stores: members, returns: first, implicit: $maybe $getters $setters}
- {names: Object.create, returns: object, stores: members, accessors: get set value}
- {names: Object.fromEntries, returns: object, stores: unknown, implicit: <iterate>}
- {names: Reflect.get, returns: unknown, implicit: $maybe $getters}
- {names: Object, returns: first, implicit: none}
- {of: Object, names: freeze seal preventExtensions, effect: Mutate<$0>, returns: first, implicit: none}
- {of: Object Reflect, names: defineProperty defineProperties, effect: Mutate<$0>, returns: first, accessors: get set value, implicit: none}
- {of: Object Reflect, names: setPrototypeOf, effect: Mutate<$0>, returns: first, stores: members}
- {of: Reflect, names: set deleteProperty, effect: Mutate<$0>, implicit: $maybe $setters}
- {names: Reflect.apply, returns: produced, callback: now, at: 0}
- {names: Proxy, returns: first, stores: traps}
- {names: Proxy.revocable, returns: unknown, stores: traps, effect: Unknown}
- {names: Set WeakSet, returns: Set, stores: elements, implicit: <iterate>}
- {names: Map WeakMap, returns: Map, stores: elements, implicit: <iterate>}
- {names: WeakRef, returns: instance, stores: all}
- {names: RegExp Intl.* TextEncoder TextDecoder URL URLSearchParams ArrayBuffer, returns: instance}
- {names: DataView, returns: instance, shares: true}
- names: >-
    Uint8Array Uint8ClampedArray Uint16Array Uint32Array Int8Array Int16Array Int32Array Float32Array Float64Array
    BigInt64Array BigUint64Array
  returns: Array
- of: >-
    Uint8Array Uint8ClampedArray Uint16Array Uint32Array Int8Array Int16Array Int32Array Float32Array Float64Array
    BigInt64Array BigUint64Array
  names: from of
  returns: Array
  callback: now
- {names: "ArrayBuffer#slice Atomics.load"}
- {of: Atomics, names: add sub and or xor store exchange compareExchange, effect: Mutate<$0>, returns: Scalar}
- of: "DataView#"
  names: getInt8 getInt16 getInt32 getUint8 getUint16 getUint32 getFloat32 getFloat64 getBigInt64 getBigUint64
  returns: Scalar
- of: "DataView#"
  names: setInt8 setInt16 setInt32 setUint8 setUint16 setUint32 setFloat32 setFloat64 setBigInt64 setBigUint64
  effect: Mutate<$this>
- {names: "RegExp#test", returns: Scalar}
- {names: "RegExp#exec TextEncoder#encode TextDecoder#decode"}
- {of: "Intl.NumberFormat# Intl.Collator# Intl.PluralRules# Intl.ListFormat# Intl.RelativeTimeFormat#", names: "*"}
- {names: "Intl.DateTimeFormat#format", effect: Clock, bare: true, returns: Scalar}
- {names: "Function#bind", returns: receiver, implicit: none}
- {names: Promise, returns: Promise, callback: executor, at: 0}
- {names: Promise.resolve Promise.reject, returns: first, promise: true, implicit: <await>}
- {of: Promise, names: all allSettled, returns: Array, stores: unknown, promise: true, implicit: <iterate> <await> $elements}
- {of: Promise, names: race any, returns: unknown, promise: true, implicit: <iterate> <await> $elements}
- {of: "Promise#", names: then catch finally, returns: produced, promise: true, callback: promise, at: 0}
- {of: "Object#", names: toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable, returns: Scalar, guess: true}
- {of: "Array# Map# Set#", names: length size, value: Scalar}
- {of: "Array#", names: push unshift, effect: Mutate<$this>, stores: all, returns: Scalar, guess: true}
- {of: "Array#", names: pop shift, effect: Mutate<$this>, returns: element, guess: true}
- {of: "Array#", names: splice, effect: Mutate<$this>, stores: all, returns: copy, guess: true}
- {names: "Array#set", effect: Mutate<$this>, stores: elements}
- {of: "Array#", names: reverse copyWithin fill, effect: Mutate<$this>, stores: all, returns: receiver, guess: true}
- {of: "Array#", names: sort, effect: Mutate<$this>, returns: receiver, callback: now, at: 0, guess: true}
- {of: "Array#", names: slice toReversed toSpliced, returns: copy, guess: true}
- {of: "Array#", names: subarray, returns: copy, shares: true, guess: true}
- {names: "Array#with", returns: copy, stores: elements}
- {names: "Array#next", returns: object, stores: unknown, effect: Mutate<$this>}
- {of: "Array#", names: concat, returns: copy, stores: elements, guess: true}
- {of: "Array#", names: flat flatMap, returns: Array, stores: unknown, callback: now, guess: true}
- {of: "Array#", names: filter toSorted, returns: copy, callback: now, at: 0, guess: true}
- {of: "Array#", names: map, returns: mapped, callback: now, at: 0, guess: true}
- {of: "Array#", names: find findLast, returns: element, callback: now, at: 0}
- {of: "Array# Map# Set#", names: forEach some every findIndex findLastIndex, returns: Scalar, callback: now, at: 0, guess: true}
- {of: "Array#", names: reduce reduceRight, returns: folded, callback: fold, at: 0, implicit: none, guess: true}
- {of: "Array#", names: indexOf lastIndexOf includes, returns: Scalar, implicit: none, guess: true}
- {of: "Array#", names: join toString, returns: Scalar, implicit: <text>, guess: true}
- {of: "Array# Map# WeakRef#", names: at get deref, returns: element, implicit: none}
- {of: "Array# Map# Set#", names: values keys, returns: list}
- {of: "Array# Map# Set#", names: entries, returns: Entries}
- {of: "Map# Set# WeakMap# WeakSet#", names: has, returns: Scalar, implicit: none}
- {of: "Set#", names: union intersection difference symmetricDifference, returns: copy, stores: elements}
- {of: "Set#", names: isSubsetOf isSupersetOf isDisjointFrom, returns: Scalar}
- {of: "Map# Set# WeakMap# WeakSet#", names: set add delete clear, effect: Mutate<$this>, stores: last, returns: receiver}
- of: "Scalar#"
  names: >-
    trim trimStart trimEnd toLowerCase toUpperCase charAt charCodeAt codePointAt startsWith endsWith substring substr
    padStart padEnd repeat normalize localeCompare toFixed toPrecision toISOString getTime
  returns: Scalar
  guess: true
- {of: "Scalar#", names: replace replaceAll, returns: Scalar, callback: now, guess: true}
- {of: "Scalar#", names: match matchAll search, guess: true}
- {of: "Scalar#", names: split, returns: list, guess: true}
- of: "Date#"
  names: >-
    setTime setDate setMonth setFullYear setHours setMinutes setSeconds setMilliseconds setUTCDate setUTCMonth
    setUTCFullYear setUTCHours setUTCMinutes setUTCSeconds setUTCMilliseconds
  effect: Mutate<$this>
  returns: Scalar
