// Carries out one request on the loaded program.
'use strict';

const { Call, isThenable, isIterator } = require('./call');
const frames = require('./frames');
const { objectNumbers, liveObjects, subjectOf } = require('./identities');
const { program } = require('./program');
const { setup } = require('./setup');
const { isObject, splitName, holderAt } = require('./targets');

const MOST_ITEMS = 10000;

/**
 * @typedef {import('./targets').Operation} Operation
 * @typedef {{state: string[], target: any, isClass: boolean, functions: Map<string, Operation>}} Served
 * @type {Map<string, Served>}
 */
const subjects = new Map();

/** @param {string} name */
function subjectNamed(name) {
  let subject = subjects.get(name);
  if (subject === undefined) {
    const found = program.targets.get(name);
    if (!found) throw new ReferenceError(`the program has no subject "${name}"`);
    const functions = new Map(found.operations.filter((each) => !each.onInstance).map((each) => [each.name, each]));
    const target = found.place ? found.place.value : topLevelView();
    subject = { state: setup.subjects[name].state, target, isClass: found.isClass, functions };
    subjects.set(name, subject);
  }
  return subject;
}

/** The top-level names of all required files as one object, for state probes. */
function topLevelView() {
  const view = {};
  for (const { name, box, keys } of program.places.slice().reverse()) {
    const get = () => keys.reduce((/** @type {any} */ holder, key) => holder[key], box);
    Object.defineProperty(view, name, { get, configurable: true });
  }
  return view;
}

/** Calls a method, or reads a property. @param {any} holder @param {string} key @param {any[]} args */
function callMember(holder, key, args) {
  const member = holder[key];
  if (typeof member === 'function') return Reflect.apply(member, holder, args);
  if (member === undefined && !(key in holder)) throw new TypeError(`there is no operation "${key}"`);
  return member;
}

/** @param {number} number @param {any} object */
function keep(number, object) {
  liveObjects.set(number, object);
  objectNumbers.set(object, number);
}

class ServedCall extends Call {
  /** @param {any} request @param {(call: ServedCall, members: string) => void} reply */
  constructor(request, reply) {
    super(request, []);
    this.reply = reply;
    /** @type {any} */
    this.thrown = undefined;
  }

  /** @param {any} object */
  bind(object) {
    const number = (this.request.binds && this.request.binds.shift()) || 0;
    if (number !== 0) keep(number, object);
    return number;
  }

  probe() {
    if (this.request.probe === undefined) return super.probe();
    const selves = this.request.probe.map((/** @type {number} */ id) => {
      const subject = subjectOf(liveObjects.get(id));
      if (subject === undefined) return '';
      const state = this.stateOf(liveObjects.get(id), setup.subjects[subject].state);
      return `{"id":${id},"subject":${JSON.stringify(subject)}${state}}`;
    });
    return `${super.probe()},"selves":[${selves.filter(Boolean).join(',')}]`;
  }

  /** @param {string} members */
  write(members) {
    this.reply(this, members);
  }

  /** @param {any} thrown */
  errorMember(thrown) {
    this.thrown = thrown;
    return super.errorMember(thrown);
  }

  /** @param {boolean} tagged whether the arguments may hold tags */
  run(tagged) {
    const outer = frames.enter(this);
    try {
      this.deliver(this.invoke(tagged));
    } catch (error) {
      this.fail(error);
    }
    frames.enter(outer);
  }

  /** @param {boolean} tagged */
  invoke(tagged) {
    const { op, on, args = [] } = this.request;
    if (op === '$drop') {
      if (objectNumbers.get(liveObjects.get(on)) === on) objectNumbers.delete(liveObjects.get(on));
      liveObjects.delete(on);
      return null;
    }
    const subject = subjectNamed(this.request.subject);
    this.state = subject.state;
    if (tagged) this.aside(() => this.watch(require('./decode').decode(args)));
    else this.watch(args);
    if (op === '$new') {
      const made = Reflect.construct(subject.target, args);
      keep(on, made);
      this.self = made;
      return null;
    }
    if (on === undefined) {
      const operation = subject.functions.get(op);
      if (operation === undefined) throw new TypeError(`${this.request.subject} has no operation "${op}"`);
      if (!subject.isClass) this.self = subject.target;
      return callMember(operation.holder, operation.keys[operation.keys.length - 1], args);
    }
    this.self = liveObjects.get(on);
    if (this.self === undefined) throw new ReferenceError(`no object has the number ${on}`);
    if (op in this.self) return callMember(this.self, op, args);
    const keys = splitName(op);
    return callMember(holderAt(this.self, keys), keys[keys.length - 1], args);
  }

  /** @param {any} result */
  deliver(result) {
    if (!isObject(result)) {
      this.succeed(result);
    } else if (isThenable(result)) {
      this.promised = true;
      Promise.resolve(result).then((value) => this.deliver(value)).catch((error) => this.fail(error));
    } else if (isIterator(result)) {
      this.drain(result);
    } else {
      this.succeed(result);
    }
  }

  /** @param {any} iterator */
  async drain(iterator) {
    const { take = MOST_ITEMS + 1 } = this.request;
    const isAsync = Symbol.asyncIterator in iterator;
    const items = [];
    let error = '';
    try {
      while (items.length < take) {
        const step = isAsync ? await iterator.next() : iterator.next();
        if (step.done) break;
        items.push(this.encode(step.value));
      }
    } catch (thrown) {
      error = this.errorMember(thrown);
    }
    if (this.request.take === undefined && items.length > MOST_ITEMS) this.settle(',"return":{"$opaque":"iterator"}');
    else this.settleIterator(items, error);
  }
}

module.exports = { ServedCall };
