import fs from "node:fs";

async function save() {}
async function refuse() { throw new Error("no"); }
function opened() { return fs.openSync("a", "r"); }
function total(items: Iterable<number>) { return [...items].length; }
const flush = Symbol("flush");
class Queue { async [flush]() {} reset() {} }
const EVERY = /a/g, FIRST = /a/i;

/* uneffect:effect none */ export async function violatedOneBranch(k: boolean) { const p = save(); if (k) await p; }
/* uneffect:effect none */ export async function violatedEarlyReturn(k: boolean) { const p = save(); if (k) return; await p; }
/* uneffect:effect none */ export async function violatedOverwritten(k: boolean) { let p = save(); if (k) p = save(); await p; }
/* uneffect:effect none */ export async function violatedLastOnly(xs: number[]) { let p; for (const x of xs) p = save(); await p; }
/* uneffect:effect none */ export function violatedList() { const ps = []; ps.push(save()); return ps.length; }
/* uneffect:effect none */ export async function violatedMember() { const o = { a: save(), b: save() }; await o.a; }
/* uneffect:effect none */ export async function unprovedFirstOnly(xs: number[]) { const ps = xs.map(save); await ps[0]; }
/* uneffect:effect none */ export async function holdsLoop(xs: number[]) { const ps = xs.map(save); for (const p of ps) await p; }
/* uneffect:effect none */ export async function holdsSameTest(k: boolean) { let p; if (k) p = save(); if (k) await p; }
/* uneffect:effect none */ export async function holdsChain(xs: number[]) {
  let last = Promise.resolve();
  for (const x of xs) last = last.then(save);
  await last;
}
/* uneffect:effect none */ export async function holdsGathered(xs: number[]) {
  const ps: Promise<void>[] = [];
  xs.forEach(() => { ps.push(save()); });
  if (ps.length > 0) await Promise.all(ps);
}
/* uneffect:effect none */ export function violatedSymbol() { new Queue()[flush](); }
/* uneffect:effect none */ export function holdsBesideSymbol() { new Queue().reset(); }
/* uneffect:effect Mutate */ export function holdsHandedOn(ps: Promise<void>[]) { ps.push(save()); }

/* uneffect:effect FsRead */ export async function violatedRejection() { const fd = opened(); await refuse(); fs.closeSync(fd); }
/* uneffect:effect FsRead */ export async function unprovedAwait(p: Promise<void>) { const fd = opened(); await p; fs.closeSync(fd); }
/* uneffect:effect FsRead */ export async function holdsSafeAwait() { const fd = opened(); await save(); fs.closeSync(fd); }
/* uneffect:effect FsRead */ export function violatedSecond() { const a = opened(); try { opened(); } finally { fs.closeSync(a); } }
/* uneffect:effect FsRead */ export function violatedHandler(text: string) {
  try { const fd = opened(); JSON.parse(text); fs.closeSync(fd); } catch { return; }
}
/* uneffect:effect FsRead */ export function holdsCaught() { const fd = opened(); try { fs.fstatSync(fd); } catch {} fs.closeSync(fd); }

/* uneffect:effect none */ export function violatedFreeze(o: object) { Object.freeze(o); }
/* uneffect:effect none */ export function holdsFrozenCopy(o: object) { return Object.freeze({ ...o }); }
/* uneffect:effect none */ export function violatedLastIndex(text: string) { return EVERY.test(text); }
/* uneffect:effect none */ export function holdsMatch(text: string) { return FIRST.test(text) && /b/g.test(text); }
/* uneffect:effect none */ export function violatedDrained(items: Generator<number>) { return Array.from(items); }
/* uneffect:effect none */ export function violatedLent(items: Generator<number>) { return total(items); }
/* uneffect:effect none */ export function holdsIterable(items: number[]) { return total(items); }
