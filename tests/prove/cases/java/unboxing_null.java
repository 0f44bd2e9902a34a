// expect: differ
final class Unboxing {
  private Unboxing() { }

  static Integer before(Integer given, boolean keep) {
    if (keep) {
      return given;
    }
    return 0;
  }

  static Integer after(Integer given, boolean keep) {
    return keep ? given : 0;
  }
}
