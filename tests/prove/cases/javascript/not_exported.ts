// expect: same
type Shape = { kind: 'square'; side: number } | { kind: 'line'; length?: number };

function before(shape: Shape): number {
  switch (shape.kind) {
    case 'square':
      return shape.side;
    default:
      return shape.length === undefined ? 1 : shape.length;
  }
}

function after(shape: Shape): number {
  return shape.kind === 'line' ? shape.length ?? 1 : shape.side;
}

export { before };
export const others = [after];
