package understudy.shim;

import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** Fits a value of the protocol to a declared Java type. */
final class Decoder {
  /** The cost of a type that says little about the value, such as Object. */
  static final int WIDENED = 32;
  private static final String ZONED = "ZonedDateTime[";

  private Decoder() { }

  /** Null if it does not fit. */
  static Fit fit(Object value, Shape shape) {
    Class<?> type = shape.raw;
    if (Tagged.is(value, "$typed")) {
      List<Object> parts = Json.list(((Tagged) value).payload);
      return typed((String) parts.get(0), parts.get(1), shape);
    }
    if (type.isPrimitive()) {
      return value == null ? null : present(value, Shape.of(MethodType.methodType(type).wrap().returnType()));
    }
    if (type == Optional.class) {
      return optional(value, shape.argument(Optional.class, 0), Optional.empty(), held -> Optional.ofNullable(held[0]));
    }
    if (type == OptionalInt.class) {
      return optional(value, Shape.of(int.class), OptionalInt.empty(), held -> OptionalInt.of((Integer) held[0]));
    }
    if (type == OptionalLong.class) {
      return optional(value, Shape.of(long.class), OptionalLong.empty(), held -> OptionalLong.of((Long) held[0]));
    }
    if (type == OptionalDouble.class) {
      return optional(value, Shape.of(double.class), OptionalDouble.empty(),
          held -> OptionalDouble.of((Double) held[0]));
    }
    // The extra cost puts a primitive before its box.
    return value == null ? Fit.ready(1, null) : Fit.dearer(1, present(value, shape));
  }

  private static Fit optional(Object value, Shape held, Object empty, Fit.Assembler wrap) {
    return value == null ? Fit.ready(2, empty) : Fit.of(2, Collections.singletonList(fit(value, held)), wrap);
  }

  /** The name decides between overloads, and what a wide type gets. */
  private static Fit typed(String name, Object value, Shape shape) {
    Object time = Tagged.payload(value, "$time");
    if (time != null && name.startsWith(ZONED)) {
      return Times.fit(time + name.substring(ZONED.length() - 1), shape.raw);
    }
    if (shape.raw.getSimpleName().equals(name)) {
      return Fit.dearer(-WIDENED, fit(value, shape));
    }
    if (value instanceof String && (shape.raw.isInterface() || shape.raw.isAssignableFrom(Enum.class))) {
      for (Class<?> type : Program.find(name)) {
        if (type.isEnum() && shape.raw.isAssignableFrom(type)) {
          return Texts.fit((String) value, type);
        }
      }
    }
    return fit(value, shape);
  }

  private static Fit present(Object value, Shape shape) {
    Class<?> type = shape.raw;
    if (value instanceof String) {
      return Texts.fit((String) value, type);
    }
    if (Numbers.isNumber(value)) {
      return Numbers.fit(value, type);
    }
    if (value instanceof Boolean) {
      return type.isInstance(value) ? Fit.ready(0, value) : null;
    }
    if (value instanceof byte[]) {
      return Texts.fit((byte[]) value, type);
    }
    if (value instanceof List) {
      return Containers.fitItems(Json.list(value), false, shape);
    }
    if (value instanceof Map) {
      return Instances.fit(Json.record(value), null, shape);
    }
    Object payload = ((Tagged) value).payload;
    switch (((Tagged) value).tag) {
      case "$time":
        return Times.fit((String) payload, type);
      case "$set":
        return Containers.fitItems(Json.list(payload), true, shape);
      case "$map":
        return Containers.fitPairs(Json.list(payload), shape);
      case "$object":
        Map<String, Object> object = Json.record(payload);
        return Instances.fit(Json.record(object.get("fields")), (String) object.get("class"), shape);
      case "$ref":
        Object known = Identities.object((Long) Json.record(payload).get("id"));
        return type.isInstance(known) ? Fit.ready(0, known) : null;
      case "$callback":
        return Callback.fit((Long) payload, shape);
      default:
        return null;
    }
  }
}
