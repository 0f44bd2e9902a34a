// expect: same
const EURO = new Set(["NL", "DE", "FR", "DE"]);

export function before(country: string): boolean {
  return country === "DE" || country === "FR" || country === "NL";
}

export function after(country: string): boolean {
  return EURO.has(country);
}
