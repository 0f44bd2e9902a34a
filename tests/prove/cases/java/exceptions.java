// expect: same
final class Exceptions {
  private static final int[] RATES = {5, 7, 19};

  private Exceptions() { }

  static class Refused extends IllegalArgumentException {
    Refused(int band) {
      super("no band " + band);
    }
  }

  static int before(int band, int count) {
    try {
      return Math.multiplyExact(RATES[band], 3) / count;
    } catch (IndexOutOfBoundsException missing) {
      throw new Refused(band);
    }
  }

  static int after(int band, int count) {
    return switch (band) {
      case 0 -> 15;
      case 1 -> 21;
      case 2 -> {
        yield 57;
      }
      default -> throw new Refused(band);
    } / count;
  }
}
