package understudy.shim;

/** A tagged value of docs/values.md, for the tags that have no counterpart among the types that Json reads. */
final class Tagged {
  final String tag;
  final Object payload;

  Tagged(String tag, Object payload) {
    this.tag = tag;
    this.payload = payload;
  }

  static boolean is(Object value, String tag) {
    return value instanceof Tagged && ((Tagged) value).tag.equals(tag);
  }

  /** What `value` holds under `tag`, or null if it is something else. */
  static Object payload(Object value, String tag) {
    return is(value, tag) ? ((Tagged) value).payload : null;
  }
}
