package understudy.shim;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** Fits numbers to Java's numeric types. A number that a type cannot hold does not fit it. */
final class Numbers {
  /** For each sort of number, the types in order of preference. */
  private static final List<Class<?>> FOR_INTEGER = Arrays.asList(Integer.class, Long.class, Short.class, Byte.class,
      BigInteger.class, BigDecimal.class, Double.class, Float.class);
  private static final List<Class<?>> FOR_FLOAT = Arrays.asList(Double.class, Float.class, BigDecimal.class,
      Integer.class, Long.class, Short.class, Byte.class, BigInteger.class);
  private static final List<Class<?>> FOR_DECIMAL = Arrays.asList(BigDecimal.class, Double.class, Float.class,
      Integer.class, Long.class, Short.class, Byte.class, BigInteger.class);
  /** Writing out a decimal such as 1E+999999999 would not end. */
  private static final int LARGEST_SCALE = 10_000;

  private Numbers() { }

  static boolean isNumber(Object value) {
    return value instanceof Number || Tagged.is(value, "$decimal") || Tagged.is(value, "$rational");
  }

  /** `type` is no primitive. One that is wider than a number, such as Object, gets the first that holds the value. */
  static Fit fit(Object value, Class<?> type) {
    List<Class<?>> order = FOR_DECIMAL;
    if (value instanceof Number) {
      order = value instanceof Double ? FOR_FLOAT : FOR_INTEGER;
    }
    for (int rank = 0; rank < order.size(); rank++) {
      Class<?> candidate = order.get(rank);
      Object number = type.isAssignableFrom(candidate) ? convert(value, candidate) : null;
      if (number != null) {
        return Fit.ready(candidate == type ? 2 * rank : Decoder.WIDENED, number);
      }
    }
    return null;
  }

  private static Object convert(Object value, Class<?> type) {
    if (value.getClass() == type) {
      return value;
    }
    if (value instanceof Double && type == Float.class) {
      float narrow = ((Double) value).floatValue();
      boolean same = value.equals((double) narrow) || value.equals(Double.valueOf(Float.toString(narrow)));
      return same ? narrow : null;
    }
    try {
      return convertExactly(value, type);
    } catch (ArithmeticException | NumberFormatException inexact) {
      return null;
    }
  }

  private static Object convertExactly(Object value, Class<?> type) {
    BigDecimal decimal = decimal(value);
    if (type == BigDecimal.class) {
      // A float is the decimal that it is written as.
      return value instanceof Double ? BigDecimal.valueOf((Double) value) : decimal;
    }
    if (type == Double.class || type == Float.class) {
      Number near = type == Double.class ? (Number) decimal.doubleValue() : (Number) decimal.floatValue();
      boolean same = new BigDecimal(near.doubleValue()).compareTo(decimal) == 0
          || value instanceof Tagged && new BigDecimal(near.toString()).compareTo(decimal) == 0;
      return same ? near : null;
    }
    if (type == BigInteger.class) {
      return Math.abs(decimal.scale()) > LARGEST_SCALE ? null : decimal.toBigIntegerExact();
    }
    if (type == Long.class) {
      return decimal.longValueExact();
    }
    if (type == Integer.class) {
      return decimal.intValueExact();
    }
    return type == Short.class ? (Object) decimal.shortValueExact() : (Object) decimal.byteValueExact();
  }

  private static BigDecimal decimal(Object value) {
    if (value instanceof Long) {
      return BigDecimal.valueOf((Long) value);
    }
    if (value instanceof Number) {
      return value instanceof Double ? new BigDecimal((Double) value) : new BigDecimal((BigInteger) value);
    }
    String[] parts = ((String) ((Tagged) value).payload).split("/");
    return parts.length == 1 ? new BigDecimal(parts[0]) : new BigDecimal(parts[0]).divide(new BigDecimal(parts[1]));
  }
}
