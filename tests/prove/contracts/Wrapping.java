public final class Wrapping {
  private Wrapping() { }

  // expect: violated -2147483648
  public static int magnitude(int n) {
    //@ ensures \result >= 0
    return n < 0 ? -n : n;
  }

  // expect: holds
  public static long widened(int n) {
    //@ ensures \result >= 0
    return n < 0 ? -(long) n : n;
  }
}
