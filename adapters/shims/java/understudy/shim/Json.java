package understudy.shim;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads and writes the protocol's values, as the JDK has no JSON. A value is null, a Boolean, Long, BigInteger, Double,
 * String, byte[], List, Map or Tagged. The text comes from understudy, so it is taken to be well formed.
 */
final class Json {
  private static final List<String> TAGS = Arrays.asList("$decimal", "$rational", "$time", "$set", "$map", "$typed",
      "$object", "$ref", "$callback", "$opaque");
  private static final List<String> WRAPPERS =
      Arrays.asList("$unicode", "$symbol", "$undefined", "$tuple", "$symbols", "$iterator");

  private final String text;
  private int at;

  private Json(String text) {
    this.text = text;
  }

  static Object read(String text) {
    return new Json(text).value();
  }

  @SuppressWarnings("unchecked")
  static Map<String, Object> record(Object value) {
    return value == null ? new LinkedHashMap<>() : (Map<String, Object>) value;
  }

  @SuppressWarnings("unchecked")
  static List<Object> list(Object value) {
    return value == null ? new ArrayList<>() : (List<Object>) value;
  }

  /** A record, from keys and values in turn. */
  static Map<String, Object> members(Object... parts) {
    Map<String, Object> members = new LinkedHashMap<>();
    for (int i = 0; i < parts.length; i += 2) {
      members.put((String) parts[i], parts[i + 1]);
    }
    return members;
  }

  static String write(Object value) {
    StringBuilder out = new StringBuilder();
    write(value, out);
    return out.toString();
  }

  private static void write(Object value, StringBuilder out) {
    if (value instanceof String) {
      quote((String) value, out);
    } else if (value instanceof Map) {
      String separator = "";
      out.append('{');
      for (Map.Entry<String, Object> member : record(value).entrySet()) {
        quote(member.getKey(), out.append(separator));
        write(member.getValue(), out.append(':'));
        separator = ",";
      }
      out.append('}');
    } else if (value instanceof List) {
      String separator = "";
      out.append('[');
      for (Object item : list(value)) {
        write(item, out.append(separator));
        separator = ",";
      }
      out.append(']');
    } else if (value instanceof Tagged) {
      write(members(((Tagged) value).tag, ((Tagged) value).payload), out);
    } else if (value instanceof byte[]) {
      write(members("$bytes", Base64.getEncoder().encodeToString((byte[]) value)), out);
    } else if (value instanceof Double && !Double.isFinite((Double) value)) {
      write(members("$float", value.toString()), out);
    } else {
      out.append(value);
    }
  }

  private static void quote(String text, StringBuilder out) {
    out.append('"');
    for (int i = 0; i < text.length();) {
      int point = text.codePointAt(i);
      i += Character.charCount(point);
      if (point == '"' || point == '\\') {
        out.append('\\').append((char) point);
      } else if (point == '\n') {
        out.append("\\n");
      } else if (point < ' ' || point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        out.append("\\u").append(Integer.toHexString(0x10000 | point), 1, 5);
      } else {
        out.appendCodePoint(point);
      }
    }
    out.append('"');
  }

  private char peek() {
    while (text.charAt(at) <= ' ' || text.charAt(at) == ',' || text.charAt(at) == ':') {
      at++;
    }
    return text.charAt(at);
  }

  private Object value() {
    char first = peek();
    if (first == '"') {
      return string();
    }
    if (first == '[') {
      List<Object> items = new ArrayList<>();
      for (at++; peek() != ']';) {
        items.add(value());
      }
      at++;
      return items;
    }
    if (first != '{') {
      return literal();
    }
    Map<String, Object> members = new LinkedHashMap<>();
    String key = "";
    for (at++; peek() != '}';) {
      key = string();
      members.put(key, value());
    }
    at++;
    return members.size() == 1 && key.startsWith("$") ? tagged(key, members) : members;
  }

  private Object literal() {
    int start = at;
    while (text.charAt(at) > ' ' && ",]}".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    String word = text.substring(start, at);
    if (Character.isLetter(word.charAt(0))) {
      return "null".equals(word) ? null : Boolean.valueOf(word);
    }
    boolean whole = word.indexOf('.') < 0 && word.indexOf('e') < 0 && word.indexOf('E') < 0;
    return whole ? integer(word) : Double.valueOf(word);
  }

  private static Object integer(String digits) {
    return digits.length() < 19 ? Long.valueOf(digits) : new BigInteger(digits);
  }

  private String string() {
    StringBuilder out = new StringBuilder();
    at++;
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

  private static Object tagged(String tag, Map<String, Object> whole) {
    Object payload = whole.get(tag);
    switch (tag) {
      case "$int":
      case "$bigint":
        return integer((String) payload);
      case "$float":
        return Double.valueOf((String) payload);
      case "$bytes":
        return Base64.getDecoder().decode((String) payload);
      case "$block":
        return new Tagged("$callback", payload);
      case "$utf16":
        StringBuilder units = new StringBuilder();
        for (Object unit : list(payload)) {
          units.append((char) ((Long) unit).intValue());
        }
        return units.toString();
      case "$record":
        Map<String, Object> members = new LinkedHashMap<>();
        for (Object pair : list(payload)) {
          members.put((String) list(pair).get(0), list(pair).get(1));
        }
        return members;
      default:
        if (WRAPPERS.contains(tag)) {
          return payload;
        }
        return TAGS.contains(tag) ? new Tagged(tag, payload) : whole;
    }
  }
}
