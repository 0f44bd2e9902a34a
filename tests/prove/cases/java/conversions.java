// expect: same
final class Conversions {
  private Conversions() { }

  static long before(int number, byte small, double real) {
    byte sum = small;
    sum += 200;
    return (number << 33) + (small >>> 28) + sum + (char) small + (real > 3e9 ? (int) real : 0L) + 0xFFFFFFFF;
  }

  static long after(int number, byte small, double real) {
    int parts = number * 2 + (small < 0 ? 15 : 0) + (byte) (small - 56) + (small & 0xFFFF);
    return parts + (real > 3e9 ? Integer.MAX_VALUE : 0L) - 1;
  }
}
