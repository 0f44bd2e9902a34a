// When recording, wraps the operations of the setup's subjects in a module that has just loaded.
'use strict';

const callbacks = require('./callbacks');
const frames = require('./frames');
const { originals, unwrapped, sourceOf, isClass } = require('./functions');
const { subjectPrototypes, subjectOf } = require('./identities');
const { patch, replaceFunction } = require('./patch');
const { record } = require('./recorded_call');
const { setup } = require('./setup');
const slots = require('./slots');
const { ownerOf, lineage, topLevel, findTarget, chosen } = require('./targets');

/**
 * @typedef {import('./recorded_call').Claim} Claim
 * @typedef {import('./targets').Operation} Operation
 * @typedef {import('./targets').Place} Place
 * @typedef {{wrapper: Function, claims: (Claim & {holder: any})[]}} Observed
 */

const { apply } = Reflect;
/** @type {WeakMap<Function, Observed>} */
const observed = new WeakMap();

/** @param {any} made @param {any} receiver @param {any[]} args */
const construct = (made, receiver, args) => Reflect.construct(made, args);

/** The one wrapper of a function, and the operations that it records. @param {Function} fn @returns {Observed} */
function observe(fn) {
  const known = observed.get(fn);
  if (known) return known;
  /** @type {Observed['claims']} */
  const claims = [];
  const wrapper = slots.wrapper(fn, {
    apply(target, caller, args) {
      // A static method may reach private fields through `this`.
      const receiver = typeof caller === 'function' && observed.has(caller) ? originals.get(caller) || caller : caller;
      if (frames.current() !== null) return apply(target, receiver, args);
      for (let index = 0; index < claims.length; index++) {
        if (claims[index].accepts(receiver)) return record(claims[index], apply, target, receiver, args);
      }
      return callbacks.disclose(apply(target, receiver, callbacks.translate(args)));
    },
    construct(target, args, made) {
      const direct = made === wrapper || made === target;
      const claim = frames.current() === null ? claims.find(({ kind }) => kind === 'new') : undefined;
      if (claim && direct) return record(claim, construct, target, undefined, args);
      // A test's subclass cannot be made again, and what its base's constructor calls is inner.
      const build = () => Reflect.construct(target, args, direct ? target : made);
      return claim ? frames.within(frames.ASIDE, build) : build();
    },
  });
  observed.set(fn, { wrapper, claims }).set(wrapper, { wrapper, claims });
  return { wrapper, claims };
}

/** @param {Function} fn @param {Claim & {holder: any}} claim @returns {Function} the wrapper */
function stake(fn, claim) {
  const { wrapper, claims } = observe(fn);
  const same = claims.find(({ holder, kind, subject }) =>
    kind === claim.kind &&
    (kind === 'function' ? unwrapped(holder) === unwrapped(claim.holder) : subject === claim.subject));
  if (!same) claims.push(claim);
  else if (!same.heads.includes(claim.heads[0])) same.heads.push(claim.heads[0]);
  return wrapper;
}

/** @param {string} subject @param {string} op */
function headOf(subject, op) {
  return `{"subject":${JSON.stringify(subject)},"op":${JSON.stringify(op)}`;
}

/**
 * @param {string} name the subject's
 * @param {Operation} operation @param {any} self @returns {Claim & {holder: any}}
 */
function claimFor(name, { name: op, holder, keys, onInstance }, self) {
  const shared = { subject: setup.subjects[name], heads: [headOf(name, op)], holder, self };
  if (onInstance) return { ...shared, kind: 'method', accepts: (receiver) => subjectOf(receiver) === name };
  // An inherited method serves other objects too, and a static one subclasses.
  const owner = unwrapped(holder);
  const inherited = ownerOf(holder, keys[keys.length - 1]) !== holder;
  const isStatic = isClass(owner);
  const accepts = (/** @type {any} */ receiver) =>
    receiver === owner || (!inherited && !(isStatic && typeof receiver === 'function'));
  return { ...shared, kind: 'function', accepts };
}

/** @param {string} name @param {Place[]} places @param {Place} place @param {Operation[]} fields */
function observeClass(name, places, place, fields) {
  const original = unwrapped(place.value);
  const { prototype } = original;
  subjectPrototypes.set(prototype, name);
  const made = (/** @type {any} */ object) => {
    for (const field of fields.filter((each) => typeof object[each.name] === 'function')) {
      Reflect.set(object, field.name, stake(object[field.name], claimFor(name, field, undefined)));
    }
  };
  // Older classes may be called without `new`; with an instance for `this`, it is a subclass calling.
  const accepts = (/** @type {any} */ receiver) => !(receiver instanceof original);
  const subject = setup.subjects[name];
  const heads = [headOf(name, '$new')];
  const wrapper = stake(original, { subject, heads, kind: 'new', self: undefined, holder: null, accepts, made });
  replaceFunction(places, place, wrapper);
  // The class's own code knows it as the original and tests as the wrapper; `constructor` can be only one of them.
  const methods = lineage(prototype).map((each) => Object.values(Object.getOwnPropertyDescriptors(each)));
  const asksItself = methods.some((each) => each.some(({ value }) =>
    typeof value === 'function' && /\.constructor\b(?!\.name\b|\s*\()/.test(sourceOf(value))));
  if (!asksItself && prototype.constructor === original) {
    Reflect.defineProperty(prototype, 'constructor', { value: wrapper });
  }
}

/** @param {{exports: any}} box @param {string} file */
function observeSubjects(box, file) {
  const places = topLevel(box, file);
  // All are found before any is wrapped, as wrapping may replace the objects that hold them.
  const targets = Object.entries(setup.subjects).map(([name, each]) => ({ name, target: findTarget(places, each) }));
  for (const { name, target } of targets) {
    if (target === null) continue;
    const { place } = target;
    const wanted = chosen(target, setup.subjects[name].operations);
    const self = target.isClass ? undefined : place ? place.value : box.exports;
    // Those that are not wanted are wrapped all the same, to keep callbacks and private statics working.
    for (const operation of target.operations) {
      const wrap = /** @returns {any} */ (/** @type {Function} */ fn) =>
        wanted.includes(operation) ? stake(fn, claimFor(name, operation, self)) : observe(fn).wrapper;
      if (operation.kind === 'getter') {
        patch(box, operation.keys, (/** @type {any} */ found) => ({ ...found, get: wrap(found.get) }));
      } else if (typeof operation.value === 'function') {
        replaceFunction(places, operation, wrap(operation.value));
      }
    }
    const fields = wanted.filter(({ kind }) => kind === 'field');
    if (place && target.isClass) observeClass(name, places, place, fields);
  }
}

module.exports = { observeSubjects };
