declare function next(): number;

function look(id: number): number | undefined {
  //@ ensures \result === undefined || \result > 0
  return id < 100000 ? 1 : JSON.parse("{}").a;
}

// expect: violated
export function pastAGap(id: number): number | undefined {
  //@ verify
  //@ ensures \result !== undefined
  return look(id);
}

function roll(): number {
  //@ pure
  //@ ensures \result >= 0
  return Math.abs(next());
}

// expect: holds `roll` is trusted to be `pure`
export function twice(): number {
  //@ verify
  //@ ensures \result === 0
  return roll() - roll();
}
