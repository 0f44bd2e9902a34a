export const shout = (text: string) => console.log(text.toUpperCase());

export class Counter {
  count = 0;
  bump() { this.count += 1; }
}
