// expect: differ
const RATES: Record<string, number> = { gold: 20 };

export function before(tier: string): number {
  return tier === "gold" ? 80 : 100;
}

export function after(tier: string): number {
  return 100 - (RATES[tier] ?? 0);
}
