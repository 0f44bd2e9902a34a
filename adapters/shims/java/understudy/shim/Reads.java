package understudy.shim;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Answers a call's reads of the clock and of random sources from its request, and notes them. */
final class Reads {
  /** Null outside a call, where nothing is answered or noted. */
  private static Map<String, Object> given;
  private static Map<String, List<Object>> made;
  private static boolean unanswered;

  private Reads() { }

  static synchronized void begin(Map<String, Object> answers) {
    given = answers;
    made = new LinkedHashMap<>();
    unanswered = false;
  }

  static synchronized void addTo(Map<String, Object> reply) {
    if (unanswered) {
      reply.put("reads", made);
    }
    given = null;
  }

  static long microseconds() {
    return (Long) read("clock", () -> System.currentTimeMillis() * 1000);
  }

  /** In [0, 1). */
  static double draw() {
    return ((Number) read("random", Math::random)).doubleValue();
  }

  static void fill(byte[] bytes) {
    String hex = (String) read("entropy", () -> {
      new SecureRandom().nextBytes(bytes);
      // The 1 in front keeps the leading zeros.
      return new BigInteger(1, bytes).setBit(8 * bytes.length).toString(16).substring(1);
    });
    // A read of another size than the recorded one gets that reading repeated or cut.
    for (int i = 0; i < bytes.length && !hex.isEmpty(); i++) {
      int at = 2 * i % hex.length();
      bytes[i] = (byte) Integer.parseInt(hex.substring(at, at + 2), 16);
    }
  }

  private static synchronized Object read(String kind, Supplier<Object> real) {
    if (given == null || Outcall.isInside()) {
      return real.get();
    }
    List<Object> answers = Json.list(given.get(kind));
    List<Object> earlier = made.computeIfAbsent(kind, key -> new ArrayList<>());
    int index = "clock".equals(kind) ? Math.min(earlier.size(), answers.size() - 1) : earlier.size();
    boolean answered = index >= 0 && index < answers.size();
    unanswered |= !answered;
    earlier.add(answered ? answers.get(index) : real.get());
    return earlier.get(earlier.size() - 1);
  }
}
