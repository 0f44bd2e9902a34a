const LIMIT = 10;

// expect: holds
export function capped(n: number): number {
  //@ ensures \result <= LIMIT
  return Math.min(n, LIMIT);
}

// expect: holds
export function positives(xs: number[]): number[] {
  //@ ensures \result.every((x) => x > 0) && \result.length <= xs.length
  //@ ensures forall(k: nat, k < xs.length && xs[k] > 0 ==> \result.includes(xs[k]))
  return xs.filter((x) => x > 0);
}

// expect: holds
export function stocked(stock: Map<string, number>, item: string): Map<string, number> {
  //@ ensures \result.get(item) === 1
  const next = new Map(stock);
  next.set(item, 1);
  return next;
}

// expect: violated ensures
export function remainder(n: number): number {
  //@ ensures \result >= 0
  return n % 2;
}

// expect: violated ensures
export function roundTrip(a: number, b: number): boolean {
  //@ requires a === 7 && b === 25
  //@ ensures \result
  return (a / b) * b === a;
}

// expect: violated returns 2
export function smile(): number {
  //@ ensures \result === 1
  return "😀".length;
}

// expect: violated divisor is zero
export function share(sum: number, people: number): number {
  //@ requires people >= 0
  return Math.floor(sum / people);
}

// expect: violated rare(48271)
export function rare(n: number): number {
  //@ ensures \result === 0
  if (n * 3 === 144813) throw new RangeError("rare");
  return 0;
}

// expect: unproved cannot be translated
export function digits(text: string): boolean {
  //@ ensures \result === true || \result === false
  return /^\d+$/.test(text);
}

// expect: violated
export function fraction(order: { rate: number }): number {
  //@ type order.rate real
  //@ ensures Number.isInteger(\result)
  return order.rate;
}

// expect: violated
export function zeroed(xs: number[]): number[] {
  //@ requires xs.length > 0
  //@ ensures perm(\result, xs)
  xs[0] = 0;
  return xs;
}

// expect: holds its left side never holds
export function firstCount(rows: { count: number }[]): number {
  //@ ensures rows.length < 0 ==> \result === 1
  return rows[0]?.count ?? 0;
}

// expect: violated
export function keyOfARecord(counts: Record<string, number>): void {
  //@ ensures forall(k, counts[k] !== undefined ==> counts[k] > 0)
}

// expect: violated
export function itemOfARow(rows: string[][]): void {
  //@ ensures forall(x, forall(i, 0 <= i && i < rows.length && rows[i].includes(x) ==> x === "a"))
}

// expect: violated
export function comparedInALambda(words: string[]): void {
  //@ ensures forall(x, words.some(y => y === x) ==> x === "a")
}

// expect: violated
export function itemThatIsReal(xs: number[]): void {
  //@ type xs real
  //@ ensures forall(x: number, xs.includes(x) ==> x <= 0 || x >= 1)
}
