// expect: same
export function before(amounts: number[]): number {
  let total = 0;
  for (const amount of amounts) if (amount > 0) total += amount;
  return total;
}

export function after(amounts: number[]): number {
  return amounts.filter((amount) => amount > 0).reduce((total, amount) => total + amount, 0);
}
