// expect: same
import java.util.Arrays;

final class Streams {
  private Streams() { }

  static int before(int[] readings) {
    int total = 0;
    for (int reading : readings) {
      if (reading > 0) {
        total += 2 * reading;
      }
    }
    return total;
  }

  static int after(int[] readings) {
    return Arrays.stream(readings).filter(reading -> reading > 0).map(reading -> reading * 2).sum();
  }
}
