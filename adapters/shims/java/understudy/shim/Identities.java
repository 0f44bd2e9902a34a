package understudy.shim;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** The instances of subjects, by the numbers that requests give them. */
final class Identities {
  private static final Map<Class<?>, String> SUBJECTS = new HashMap<>();
  private static final Map<Long, Object> OBJECTS = new HashMap<>();
  private static final Map<Object, Long> NUMBERS = new IdentityHashMap<>();

  private Identities() { }

  static void addSubject(Class<?> type, String name) {
    SUBJECTS.putIfAbsent(type, name);
  }

  /** Null if it is an instance of none. */
  static String subjectOf(Class<?> type) {
    if (type == null || SUBJECTS.isEmpty()) {
      return null;
    }
    String name = SUBJECTS.containsKey(type) ? SUBJECTS.get(type) : subjectOf(type.getSuperclass());
    for (Class<?> implemented : type.getInterfaces()) {
      name = name == null ? subjectOf(implemented) : name;
    }
    return name;
  }

  /** Null if there is none. */
  static Object find(Long number) {
    return OBJECTS.get(number);
  }

  static Object object(Long number) {
    Object object = find(number);
    if (object == null) {
      throw new ProtocolError("there is no object " + number);
    }
    return object;
  }

  /** Null if it has none. */
  static Long numberOf(Object object) {
    return NUMBERS.get(object);
  }

  static void bind(Long number, Object object) {
    OBJECTS.put(number, object);
    NUMBERS.put(object, number);
  }

  static void forget(Long number) {
    Object object = OBJECTS.remove(number);
    if (number.equals(NUMBERS.get(object))) {
      NUMBERS.remove(object);
    }
  }
}
