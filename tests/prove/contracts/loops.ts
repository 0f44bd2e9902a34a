// expect: holds
export function peak(xs: number[]): number {
  //@ requires xs.length > 0
  //@ ensures forall(k, 0 <= k && k < xs.length ==> xs[k] <= \result)
  //@ ensures exists(k: nat, k < xs.length && xs[k] === \result)
  let best = xs[0];
  for (const x of xs) if (x > best) best = x;
  return best;
}

// expect: holds
export function evens(xs: number[]): number {
  //@ ensures 0 <= \result && \result <= xs.length
  let count = 0;
  for (let i = 0; i < xs.length; i++) if (xs[i] % 2 === 0) count++;
  return count;
}

function sumTo(xs: number[], n: number): number {
  return n <= 0 ? 0 : sumTo(xs, n - 1) + xs[n - 1];
}

// expect: holds
export function total(xs: number[]): number {
  //@ ensures \result === sumTo(xs, xs.length)
  //@ ghost let seen = 0
  let sum = 0;
  for (const x of xs) {
    //@ invariant sum === sumTo(xs, _x_idx) && seen === _x_idx
    sum += x;
    //@ ghost seen = seen + 1
  }
  //@ assert seen === xs.length
  return sum;
}

// expect: holds
export function search(xs: number[], wanted: number): number {
  //@ requires forall(i: nat, forall(j: nat, i < j && j < xs.length ==> xs[i] <= xs[j]))
  //@ ensures \result < 0 ? !xs.includes(wanted) : xs[\result] === wanted
  let low = 0, high = xs.length;
  while (low < high) {
    //@ invariant 0 <= low && high <= xs.length
    //@ invariant forall(k: nat, k < xs.length && xs[k] === wanted ==> low <= k && k < high)
    //@ decreases high - low
    const middle = Math.floor((low + high) / 2);
    if (xs[middle] === wanted) return middle;
    if (xs[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return -1;
}

// expect: unproved too weak
export function weak(n: number): number {
  //@ requires n >= 0
  //@ ensures \result === 2 * n
  let sum = 0;
  for (let i = 0; i < n; i++) {
    //@ invariant i <= n
    sum += 2;
  }
  return sum;
}

// expect: violated out of range
export function oneTooFar(xs: number[]): number {
  //@ ensures true
  let sum = 0;
  for (let i = 0; i <= xs.length; i++) sum += xs[i];
  return sum;
}

// expect: violated does not shrink
export function wrongMeasure(n: number): number {
  //@ requires n >= 0
  let i = 0;
  while (i < n) {
    //@ decreases i
    i++;
  }
  return i;
}

// expect: violated returns 0.5
export function halves(n: number): number {
  //@ ensures \result === 0 || \result >= 1
  let size = 1;
  for (let i = 0; i < n; i++) size = size / 2;
  return size;
}

// expect: holds
export function added(xs: number[]): number {
  //@ ensures \result === xs.reduce((sum, x) => sum + x, 0)
  let total = 0;
  for (const x of xs) total += x;
  return total;
}

// expect: violated
export function addedButOne(xs: number[]): number {
  //@ ensures \result === xs.reduce((sum, x) => sum + x, 0)
  let total = 0;
  for (const x of xs) total += x === 4242 ? 0 : x;
  return total;
}

// expect: holds
export function raised(xs: number[]): void {
  //@ ensures forall(k, 0 <= k && k < xs.length ==> xs[k] === old(xs)[k] + 1)
  for (let i = 0; i < xs.length; i++) xs[i]++;
}
