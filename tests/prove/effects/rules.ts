// Each function's name starts with its verdict: holds, violated or unproved.
import * as fs from "node:fs";
import { readFile } from "fs/promises";
import { execSync } from "node:child_process";
import os from "node:os";
import { shout, Counter } from "./library.js";

const { readFileSync: slurp } = fs;
const seen: string[] = [];
interface Order { items: { count: number }[]; prices: Map<string, number>; notify(): void }
class Refused extends RangeError {}
declare function bodiless(text: string): string;
/* uneffect:effect app.Audit */
declare function audit(): void;
function apply(f: (n: number) => number, n: number) { return f(n); }
function append(list: number[]) { list.push(1); }
function same<T>(x: T) { return x; }
function refuse() { throw new Refused("no"); }
function counter() { let n = 0; return () => ++n; }
const next = counter();
function even(n: number): boolean { return n === 0 || odd(n - 1); }
function odd(n: number): boolean { return n === 0 ? Math.random() < 0 : even(n - 1); }

/* uneffect:effect none */ export function violatedImport() { shout("a"); }
/* uneffect:effect none */ export function violatedAlias() { return slurp("a"); }
/* uneffect:effect none */ export function violatedRecursion() { return even(4); }
/* uneffect:effect none */ export function violatedPassed(xs: number[]) { xs.forEach(console.log); }
/* uneffect:effect none */ export function violatedClock() { return new Date().getTime(); }
/* uneffect:effect none */ export function holdsDate() { return new Date(0).getTime(); }
/* uneffect:effect none */ export function holdsShadowed() { const console = { log: (t: string) => t }; console.log(""); }
/* uneffect:effect none */ export function holdsCallback() { return apply((n) => n + 1, 1); }
/* uneffect:effect none */ export function violatedCallback() { return apply(() => Date.now(), 1); }
/* uneffect:effect none */ export function unprovedParameter(f: (n: number) => number) { return [1].map(f); }
/* uneffect:effect none */ export function unprovedMethod(order: Order) { order.notify(); }
/* uneffect:effect none */ export function unprovedBodiless() { return bodiless("a"); }
/* uneffect:effect none */ export function unprovedEval() { return eval("1"); }
/* uneffect:effect none */ export function unprovedHost() { return process.argv[2]; }
/* uneffect:effect none */ export function violatedOwnEffect() { audit(); }
/* uneffect:effect app.Audit */ export function holdsOwnEffect() { audit(); }
/* uneffect:effect none */ export function holdsTyped(order: Order) { return order.prices.get("a") ?? order.items.length; }
/* uneffect:effect none */ export function holdsFresh(xs: number[]) { const ys = [...xs]; append(ys); return ys.sort(); }
/* uneffect:effect none */ export function holdsRebound(xs: number[]) { xs = xs.slice(); xs.push(1); }
/* uneffect:effect none */ export function holdsSum(xs: number[]) { let n = 0; xs.forEach((x) => { n += x; }); return n; }
/* uneffect:effect none */ export function holdsLocalClosure() { return counter()(); }
/* uneffect:effect none */ export function holdsLocalObject() { const c = new Counter(); c.bump(); return c.count; }
/* uneffect:effect none */ export function holdsGrouping(xs: string[]) {
  const groups = new Map<string, string[]>();
  for (const x of xs) { if (!groups.has(x)) groups.set(x, []); groups.get(x)!.push(x); }
  return [...groups.entries()].map(([k, v]) => v.length).reduce((a, b) => a + b, 0);
}
/* uneffect:effect none */ export function violatedHelper(xs: number[]) { append(xs); }
/* uneffect:effect none */ export function violatedReturned(xs: number[]) { same(xs).push(1); }
/* uneffect:effect none */ export function violatedBelowCopy(o: Order) { [...o.items].forEach((it) => { it.count++; }); }
/* uneffect:effect none */ export function violatedObject(c: Counter) { c.bump(); }
/* uneffect:effect none */ export function violatedOuter() { seen.push("a"); }
/* uneffect:effect none */ export function violatedSharedClosure() { return next(); }
/* uneffect:effect Mutate<typeof o> */ export function holdsMutate(o: Order) { for (const it of o.items) it.count = 0; }
/* uneffect:effect Mutate<typeof a> */ export function violatedOther(a: number[], b: number[]) { a.pop(); append(b); }
/* uneffect:effect Throw<Error> */ export function holdsSubclass() { refuse(); }
/* uneffect:effect Throw<TypeError> */ export function violatedClass() { refuse(); }
/* uneffect:effect none */ export function holdsCaught() { try { refuse(); } catch { return 1; } }
/* uneffect:effect none */ export function violatedFinally() { try { refuse(); } finally { same(1); } }
/* uneffect:effect Timer */ export function violatedDeferred() { try { setTimeout(() => refuse(), 1); } catch {} }
/* uneffect:effect Timer */ export function holdsSleep() { return new Promise((done) => setTimeout(done, 1)); }
/* uneffect:effect FsRead<"./data/**"> */ export async function holdsPath() { return await readFile("data/a/../b"); }
/* uneffect:effect FsRead<"./data/**"> */ export function violatedPath() { return slurp("./data/../key"); }
/* uneffect:effect FsRead<"./data/**"> */ export function unprovedPath(name: string) { return slurp(`./data/${name}`); }
/* uneffect:effect FsWrite<"$TEMP/**"> */ export function violatedCopy() { fs.copyFileSync("a", "/tmp/b"); }
/* uneffect:effect Env<"APP_*"> */ export function holdsEnv() { const { APP_A } = process.env; return process.env["APP_B"]; }
/* uneffect:effect Env<"APP_*"> */ export function violatedEnv() { return process.env.HOME; }
/* uneffect:effect Run<"git"> | Sys<hostname> */ export function holdsRun() { return execSync("git log") + os.hostname(); }
/* uneffect:effect Fetch<POST, "https://a.example/*"> | Net<"a.example:443"> */
export async function holdsFetch() { return (await fetch("https://a.example/x", { method: "post" })).json(); }
/* uneffect:effect Fetch<GET, "https://a.example/*"> | Net */
export async function violatedUrl() { await fetch("https://a.example/x/y"); }
/* uneffect:effect CookieRead */ export function violatedCookie() { document.cookie = "a"; }
/* uneffect:effect FsRead */ export function violatedFloating() { readFile("a"); }
/* uneffect:effect FsRead */ export function holdsHandled() { readFile("a").catch(() => 0); }
/* uneffect:effect FsRead */ export function violatedLeak(early: boolean) {
  const fd = fs.openSync("a", "r");
  if (early) return;
  fs.closeSync(fd);
}
/* uneffect:effect FsRead */ export function holdsReleased(early: boolean) {
  const fd = fs.openSync("a", "r");
  try { if (early) return; } finally { fs.closeSync(fd); }
}
/* uneffect:effect FsRead */ export function violatedLeakInLoop(names: string[]) {
  for (const name of names) { const fd = fs.openSync(name, "r"); if (name === "") continue; fs.closeSync(fd); }
}
/* uneffect:effect FsRead */ export function violatedLeakInCase(kind: number) {
  const fd = fs.openSync("a", "r");
  switch (kind) { case 1: fs.closeSync(fd); break; default: break; }
}
/* uneffect:effect FsRead */ export function violatedFloatingEach(names: string[]) { names.forEach((n) => readFile(n)); }
/* uneffect:effect none */ export function violatedEnvKey() { return "CI" in process.env; }
namespace Dice { export const roll = () => Math.random(); }
/* uneffect:effect none */ export function violatedNamespace() { return Dice.roll(); }
/* uneffect:effect Run<"git"> */ export function unprovedShell() { execSync("git status", { shell: "./any" }); }
/* uneffect:effect none */ export function violatedDateWithoutNew() { return Date(0); }
/* uneffect:effect Dom */ export function violatedHandler(b: HTMLElement) { b.onclick = () => console.log(1); }
/* uneffect:effect none */ export function violatedView(bytes: Uint8Array) { bytes.subarray(1).fill(0); }
function keep(into: object[], item: object) { into.push(item); }
/* uneffect:effect none */ export function violatedFilled(item: any) {
  const all: any[] = [{}];
  keep(all, item);
  all.forEach((one) => { one.seen = true; });
}
/* uneffect:effect none */ export function holdsGrouped(words: string[]) {
  return words.reduce((groups: any, word) => { (groups[word[0]] ??= []).push(word); return groups; }, {});
}
/* uneffect:effect FsRead */ export function holdsOpenedInTry() {
  let fd;
  try { fd = fs.openSync("a", "r"); } catch { return; }
  fs.closeSync(fd);
}
/* uneffect:effect FsRead */ export async function holdsUsing() { await using file = await fs.promises.open("a"); }
function opened() { const fd = fs.openSync("a", "r"); return fd; }
function sizeOf(fd: number) { return fs.fstatSync(fd).size; }
/* uneffect:effect FsRead */ export function violatedLeakThroughHelpers() { return sizeOf(opened()); }
/* uneffect:effect FsRead */ export function violatedLeakOnError() { const fd = opened(); sizeOf(fd); fs.closeSync(fd); }
/* uneffect:effect none */ export function violatedFolded(xs: any[]) { xs.reduce((a, x) => { a.n++; return x; }, {}); }
