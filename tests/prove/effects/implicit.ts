// Calls that the code does not spell out. Each function's name starts with its verdict.
class Money {
  get rate() { return Math.random(); }
  set note(text: string) { console.log(text); }
  toString() { return String(Date.now()); }
  toJSON() { return process.env.CURRENCY; }
}
const pages = { [Symbol.iterator]: () => ({ next: () => ({ done: Math.random() < 1, value: 1 }) }) };
const later = { then(done: () => void) { setTimeout(done, 1); } };
const described: { now?: number } = {};
Object.defineProperty(described, "now", { get: () => Date.now() });
function rateOf(priced: { rate: number }) { return priced.rate; }
function grow(parts: TemplateStringsArray, list: number[]) { list.push(1); }
function logged(method: () => void) { return () => { console.log("called"); method(); }; }
class Till {
  id = Math.random();
  @logged open() {}
}

/* uneffect:effect none */ export function violatedGetter() { return rateOf(new Money()); }
/* uneffect:effect none */ export function holdsPlainMember() { return rateOf({ rate: 1 }); }
/* uneffect:effect none */ export function unprovedMember(priced: { rate: number }) { return priced.rate; }
/* uneffect:effect none */ export function violatedSetter() { new Money().note = "a"; }
/* uneffect:effect none */ export function violatedSpread(money: Money) { return { ...money }; }
/* uneffect:effect none */ export function violatedDescriptor() { return described.now; }
/* uneffect:effect none */ export function violatedText(all: Money[]) { return `${all}`; }
/* uneffect:effect none */ export function holdsText(n: number, money: Money) { return `${n}` + (money === null); }
/* uneffect:effect Random */ export function violatedJson() { return JSON.stringify([{ money: new Money() }]); }
/* uneffect:effect none */ export function violatedIterator() { return [...pages]; }
/* uneffect:effect none */ export async function violatedThenable() { await later; }
/* uneffect:effect none */ export function violatedTag(list: number[]) { grow`a${list}`; }
/* uneffect:effect none */ export function violatedDecorator(till: Till) { till.open(); }
/* uneffect:effect none */ export function violatedField() { return new Till(); }
/* uneffect:effect none */ export function violatedStaticBlock() { return class { static { console.log(1); } }; }
/* uneffect:effect none */ export function violatedDefault(now = Date.now()) { return now; }
