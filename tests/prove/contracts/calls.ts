//@ extern
//@ requires zone > 0
//@ ensures \result >= 1
declare function rate(zone: number): number;

// expect: holds `extern`
export function postage(zone: number): number {
  //@ requires zone > 0
  //@ ensures \result >= 3
  return 2 + rate(zone);
}

// expect: unproved cannot rule out
export function twice(zone: number): number {
  //@ requires zone > 0
  //@ ensures \result === 0
  return rate(zone) - rate(zone);
}

// expect: holds `assume
export function cleaned(text: string): number {
  //@ ensures \result <= text.length
  //@ havoc
  const letters = text.replace(/[^a-z]/g, "");
  //@ assume letters.length <= text.length
  return letters.length;
}

// expect: violated liar(
export function liar(n: number): number {
  //@ ensures \result > 0
  return n;
}

// expect: unproved relies on `liar`
export function believer(): number {
  //@ ensures \result > 0
  return liar(1);
}

function endless(n: number): number {
  return endless(n) + 1;
}

// expect: unproved
export function circular(n: number): number {
  //@ requires n === 123456789 && endless(n) > 0
  //@ ensures \result === 1
  return 0;
}

// expect: holds
export function steps(n: number): number {
  //@ type n nat
  //@ ensures \result === n
  return n === 0 ? 0 : steps(n - 1) + 1;
}

function digits(n: number): number {
  if (n < -5000) throw new Error("too small");
  return n <= 0 ? 0 : digits(n - 1);
}

function digitsOrNothing(n: number): number | undefined {
  try { return digits(n); } catch { return undefined; }
}

// expect: violated
export function neverCaught(n: number): number {
  //@ ensures digitsOrNothing(n) !== undefined
  return n;
}

// expect: holds `digits` returns where a condition calls it
export function hasDigits(n: number): number {
  //@ ensures typeof digits(n) === "number"
  return n;
}
