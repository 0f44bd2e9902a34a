import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The values of understudy's protocol. Arguments are null, Boolean, Long, BigInteger, Double, String, List and Map; a
 * tagged value, such as {"$set": [1]}, is a Map. Results may also be other numbers, sets and arrays.
 */
final class Json {
  private final String text;
  private int at;

  Json(String text) {
    this.text = text;
  }

  /** Reads JSON as understudy writes it. */
  Object read() {
    if (skip('"')) {
      return readString();
    }
    if (skip('[')) {
      List<Object> items = new ArrayList<>();
      while (!skip(']')) {
        items.add(read());
      }
      return items;
    }
    if (skip('{')) {
      Map<Object, Object> members = new LinkedHashMap<>();
      while (!skip('}')) {
        members.put(read(), read());
      }
      boolean isFloat = members.size() == 1 && members.containsKey("$float");
      return isFloat ? Double.valueOf((String) members.get("$float")) : members;
    }
    int start = at;
    while (" ,]}".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return scalar(text.substring(start, at));
  }

  private static Object scalar(String word) {
    if (Character.isLetter(word.charAt(0))) {
      return word.equals("null") ? null : Boolean.valueOf(word);
    }
    if (!word.matches("-?[0-9]+")) {
      return Double.valueOf(word);
    }
    BigInteger whole = new BigInteger(word);
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }

  private boolean skip(char wanted) {
    while (" ,:".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    boolean found = text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private String readString() {
    StringBuilder out = new StringBuilder();
    for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
      if (c != '\\') {
        out.append(c);
      } else if (text.charAt(at++) == 'u') {
        out.append((char) Integer.parseInt(text.substring(at, at + 4), 16));
        at += 4;
      } else {
        out.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text.charAt(at - 1))));
      }
    }
    return out.toString();
  }

  /** What it writes is ASCII. */
  static String write(Object value) {
    if (value instanceof Double || value instanceof Float) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? Double.toString(number) : tagged("$float", Double.toString(number));
    } else if (value instanceof BigDecimal) {
      return tagged("$decimal", ((BigDecimal) value).toPlainString());
    } else if (value == null || value instanceof Boolean || value instanceof Number) {
      return String.valueOf(value);
    } else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) {
      return quoted(value.toString());
    } else if (value instanceof byte[]) {
      return tagged("$bytes", Base64.getEncoder().encodeToString((byte[]) value));
    } else if (value instanceof Set) {
      return tagged("$set", ((Set<?>) value).toArray());
    } else if (value instanceof Collection) {
      return write(((Collection<?>) value).toArray());
    } else if (value instanceof Map) {
      return writeMap((Map<?, ?>) value);
    } else if (!value.getClass().isArray()) {
      return tagged("$opaque", value.getClass().getName());
    }
    StringJoiner items = new StringJoiner(",", "[", "]");
    for (int i = 0; i < Array.getLength(value); i++) {
      items.add(write(Array.get(value, i)));
    }
    return items.toString();
  }

  private static String writeMap(Map<?, ?> map) {
    if (!map.keySet().stream().allMatch(key -> key instanceof String)) {
      return tagged("$map", map.entrySet().stream().map(e -> new Object[] {e.getKey(), e.getValue()}).toArray());
    }
    StringJoiner members = new StringJoiner(",", "{", "}");
    map.forEach((key, item) -> members.add(write(key) + ":" + write(item)));
    return members.toString();
  }

  private static String tagged(String tag, Object payload) {
    return writeMap(Map.of(tag, payload));
  }

  private static String quoted(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      out.append(c < ' ' || c > '~' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
    }
    return out.append('"').toString();
  }
}
