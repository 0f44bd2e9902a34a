// expect: inconclusive
final class Rates {
  private static final int[] RATES = {5};

  private Rates() { }

  static int[] all() {
    return RATES;
  }

  static int before(int count) {
    return count * RATES[0];
  }

  static int after(int count) {
    return count * 5;
  }
}
