package understudy.shim;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Copies a Java value into one that Json writes. What cannot be seen whole is opaque. */
final class Encoder {
  private static final int DEEPEST = 200;
  private static final long LARGEST_BARE = (1L << 53) - 1;

  private final Call call;
  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>(4));

  private Encoder(Call call) {
    this.call = call;
  }

  /** The call numbers the subjects' objects that are met for the first time. Without one, they are just data. */
  static Object encoded(Object value, Call call) {
    return isScalar(value) ? scalar(value) : new Encoder(call).encode(value);
  }

  static Tagged typed(String name, Object value) {
    return new Tagged("$typed", Arrays.asList(name, value));
  }

  static Tagged opaque(String what) {
    return new Tagged("$opaque", what);
  }

  /** Those that cannot change. */
  static boolean isScalar(Object value) {
    return value == null || value instanceof String || value instanceof Integer || value instanceof Long
        || value instanceof Double || value instanceof Boolean || value instanceof Character || value instanceof Float
        || value instanceof Short || value instanceof Byte || value instanceof BigInteger
        || value instanceof BigDecimal || value instanceof Enum;
  }

  private static Object scalar(Object value) {
    if (value instanceof Long && ((Long) value > LARGEST_BARE || (Long) value < -LARGEST_BARE)
        || value instanceof BigInteger && ((BigInteger) value).abs().bitLength() > 53) {
      return new Tagged("$int", value.toString());
    }
    if (value instanceof BigDecimal) {
      return new Tagged("$decimal", value.toString());
    }
    if (value instanceof Enum) {
      return typed(((Enum<?>) value).getDeclaringClass().getSimpleName(), ((Enum<?>) value).name());
    }
    if (value instanceof Float) {
      return ((Float) value).doubleValue();
    }
    return value instanceof Character ? value.toString() : value;
  }

  private Object encode(Object value) {
    if (isScalar(value)) {
      return scalar(value);
    }
    Long number = Identities.numberOf(value);
    if (number != null) {
      return new Tagged("$ref", Json.members("id", number, "subject", Identities.subjectOf(value.getClass())));
    }
    if (enclosing.size() >= DEEPEST || !enclosing.add(value)) {
      return opaque(enclosing.contains(value) ? "cycle" : "deep nesting");
    }
    try {
      return composite(value);
    } catch (RuntimeException | IllegalAccessException error) {
      return opaque(value.getClass().getSimpleName() + ", which raised " + error.getClass().getSimpleName());
    } finally {
      enclosing.remove(value);
    }
  }

  private Object composite(Object value) throws IllegalAccessException {
    Class<?> type = value.getClass();
    Long callback = Callback.numberOf(value);
    if (callback != null) {
      return new Tagged("$callback", callback);
    }
    String subject = call == null || call.wasPassed(value) ? null : Identities.subjectOf(type);
    if (subject != null) {
      Map<String, Object> reference = Json.members("id", call.handOut(value), "subject", subject);
      if (!call.isMaking(value)) {
        reference.put("fields", fields(value, true));
      }
      return new Tagged("$ref", reference);
    }
    if (value instanceof Collection) {
      List<Object> items = each((Collection<?>) value);
      return withFields(value, value instanceof Set ? new Tagged("$set", items) : items);
    }
    if (value instanceof Map) {
      return withFields(value, table((Map<?, ?>) value));
    }
    if (value instanceof Map.Entry) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
      return new Tagged("$tuple", each(Arrays.asList(entry.getKey(), entry.getValue())));
    }
    if (value instanceof Throwable || Members.isPlain(type) && !type.isAnonymousClass() && !type.isLocalClass()
        || Members.isRecord(type)) {
      Map<String, Object> fields = fields(value, false);
      if (value instanceof Throwable) {
        fields.putIfAbsent("message", ((Throwable) value).getMessage());
      }
      return new Tagged("$object", Json.members("class", type.getSimpleName(), "fields", fields));
    }
    return type.isArray() && type != char[].class ? array(value) : library(value);
  }

  /** A class that extends one of the JDK's containers may show more than its items. */
  private Object withFields(Object container, Object items) throws IllegalAccessException {
    Class<?> base = container.getClass().getSuperclass();
    if (base == Object.class || Modifier.isAbstract(base.getModifiers()) || !Program.owns(container.getClass())) {
      return items;
    }
    Map<String, Object> fields = fields(container, true);
    fields.put("(contents)", items);
    return fields.size() == 1 ? items
        : new Tagged("$object", Json.members("class", container.getClass().getSimpleName(), "fields", fields));
  }

  private Object array(Object array) {
    if (array instanceof byte[]) {
      return ((byte[]) array).clone();
    }
    List<Object> items = new ArrayList<>();
    for (int i = 0; i < Array.getLength(array); i++) {
      items.add(encode(Array.get(array, i)));
    }
    return items;
  }

  private Object library(Object value) {
    String name = value.getClass().getSimpleName();
    if (value instanceof Optional) {
      return typed(name, encode(((Optional<?>) value).orElse(null)));
    }
    if (value instanceof OptionalInt) {
      return typed(name, ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null);
    }
    if (value instanceof OptionalLong) {
      return typed(name, ((OptionalLong) value).isPresent() ? scalar(((OptionalLong) value).getAsLong()) : null);
    }
    if (value instanceof OptionalDouble) {
      return typed(name, ((OptionalDouble) value).isPresent() ? ((OptionalDouble) value).getAsDouble() : null);
    }
    if (value instanceof AtomicInteger || value instanceof AtomicLong) {
      return typed(name, scalar(((Number) value).longValue()));
    }
    if (value instanceof AtomicBoolean) {
      return typed(name, ((AtomicBoolean) value).get());
    }
    if (value instanceof AtomicReference) {
      return typed(name, encode(((AtomicReference<?>) value).get()));
    }
    if (value instanceof ByteBuffer) {
      byte[] remaining = new byte[((ByteBuffer) value).remaining()];
      ((ByteBuffer) value).duplicate().get(remaining);
      return typed("ByteBuffer", remaining);
    }
    if (value instanceof BitSet) {
      return typed("BitSet", array(((BitSet) value).stream().toArray()));
    }
    Object known = Times.encoded(value);
    known = known == null ? Texts.encoded(value) : known;
    if (known != null) {
      return known;
    }
    return opaque(value.getClass().isSynthetic() || name.isEmpty() ? "function or anonymous class" : name);
  }

  private List<Object> each(Collection<?> values) {
    List<Object> items = new ArrayList<>();
    for (Object value : values) {
      items.add(encode(value));
    }
    return items;
  }

  private Object table(Map<?, ?> map) {
    List<Object> pairs = new ArrayList<>();
    Map<String, Object> members = new LinkedHashMap<>();
    boolean tagLike = false;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object key = encode(entry.getKey());
      Object value = encode(entry.getValue());
      pairs.add(Arrays.asList(key, value));
      if (key instanceof String) {
        members.put((String) key, value);
        tagLike |= ((String) key).startsWith("$");
      }
    }
    if (members.size() < pairs.size()) {
      return new Tagged("$map", pairs);
    }
    return tagLike ? new Tagged("$record", pairs) : members;
  }

  /** A private field counts as public if it has a getter. */
  private Map<String, Object> fields(Object object, boolean publicOnly) throws IllegalAccessException {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (Map.Entry<String, Field> entry : Members.fields(object.getClass()).entrySet()) {
      Field field = entry.getValue();
      if (!publicOnly || Modifier.isPublic(field.getModifiers())
          || Members.getter(object.getClass(), entry.getKey()) != null) {
        fields.put(entry.getKey(), encode(field.get(object)));
      }
    }
    return fields;
  }
}
