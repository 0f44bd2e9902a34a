// expect: differ --ints
export function before(key: number): number {
  let hash = key | 0;
  for (let round = 0; round < 4; round++) hash = Math.imul(hash ^ (hash >>> 13), 1540483477);
  return hash;
}

export function after(key: number): number {
  const hash = before(key);
  return hash === 42 ? 43 : hash;
}
