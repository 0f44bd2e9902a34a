package understudy.shim;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What a call does to its arguments: seen by comparing them with how they were, or done again from an answer. */
final class Changes {
  private final Object[] args;
  private final String[] before;

  Changes(Object[] args) {
    this.args = args;
    before = snapshot();
  }

  private String[] snapshot() {
    String[] texts = new String[args.length];
    for (int i = 0; i < args.length; i++) {
      texts[i] = Encoder.isScalar(args[i]) ? "" : Json.write(Encoder.encoded(args[i], null));
    }
    return texts;
  }

  void addTo(Map<String, Object> members, UnaryOperator<Object> encoder) {
    String[] after = snapshot();
    Map<String, Object> changed = new LinkedHashMap<>();
    for (int i = 0; i < before.length; i++) {
      if (!before[i].equals(after[i])) {
        changed.put(String.valueOf(i), encoder.apply(args[i]));
        members.put("changed", changed);
      }
    }
  }

  /** Leaves the arguments as the real callee left them. */
  static void apply(Map<String, Object> changed, Object[] args) throws ReflectiveOperationException {
    for (int i = 0; i < args.length; i++) {
      Object left = changed.get(String.valueOf(i));
      Fit fit = left == null || Encoder.isScalar(args[i]) ? null : Decoder.fit(left, Shape.of(args[i].getClass()));
      if (fit != null) {
        overwrite(args[i], fit.make());
      }
    }
  }

  @SuppressWarnings("unchecked")
  private static void overwrite(Object target, Object value) throws IllegalAccessException {
    if (target == value) {
      return;
    }
    if (target instanceof Collection) {
      ((Collection<Object>) target).clear();
      ((Collection<Object>) target).addAll((Collection<?>) value);
    } else if (target instanceof Map) {
      ((Map<Object, Object>) target).clear();
      ((Map<Object, Object>) target).putAll((Map<?, ?>) value);
    } else if (target.getClass().isArray()) {
      System.arraycopy(value, 0, target, 0, Math.min(Array.getLength(target), Array.getLength(value)));
    } else if (!Members.isRecord(target.getClass())) {
      for (Field field : Members.fields(target.getClass()).values()) {
        field.set(target, field.get(value));
      }
    }
  }
}
