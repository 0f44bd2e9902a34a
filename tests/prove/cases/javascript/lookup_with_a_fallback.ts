// expect: same
const RATES: Record<string, number> = { gold: 20, silver: 10 };

export function before(tier: string): number {
  const rate = RATES[tier];
  return rate === undefined ? 0 : rate;
}

export function after(tier: string): number {
  return RATES[tier] ?? 0;
}
