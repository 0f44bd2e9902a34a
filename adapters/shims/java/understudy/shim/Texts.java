package understudy.shim;

import java.io.File;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Text, bytes, and the JDK's types that travel as their text. */
final class Texts {
  private static final int PARSED = 4;
  private static final Map<Class<?>, Function<String, Object>> PARSERS = new LinkedHashMap<>();

  static {
    PARSERS.put(StringBuilder.class, StringBuilder::new);
    PARSERS.put(StringBuffer.class, StringBuffer::new);
    PARSERS.put(char[].class, String::toCharArray);
    PARSERS.put(UUID.class, UUID::fromString);
    PARSERS.put(URI.class, URI::create);
    PARSERS.put(File.class, File::new);
    PARSERS.put(Path.class, Paths::get);
    PARSERS.put(Currency.class, Currency::getInstance);
    PARSERS.put(Locale.class, Locale::forLanguageTag);
    PARSERS.put(Duration.class, Duration::parse);
    PARSERS.put(Period.class, Period::parse);
    PARSERS.put(LocalTime.class, LocalTime::parse);
    PARSERS.put(OffsetTime.class, OffsetTime::parse);
    PARSERS.put(Year.class, Year::parse);
    PARSERS.put(YearMonth.class, YearMonth::parse);
    PARSERS.put(MonthDay.class, MonthDay::parse);
    PARSERS.put(ZoneId.class, ZoneId::of);
  }

  private Texts() { }

  /** Null if they are not valid. */
  static String fromUtf8(byte[] bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException invalid) {
      return null;
    }
  }

  static Fit fit(byte[] bytes, Class<?> type) {
    if (type.isAssignableFrom(byte[].class)) {
      return Fit.ready(type == byte[].class ? 0 : Decoder.WIDENED, bytes.clone());
    }
    if (type == ByteBuffer.class) {
      return Fit.ready(1, ByteBuffer.wrap(bytes.clone()));
    }
    String text = fromUtf8(bytes);
    return text == null ? null : Fit.dearer(PARSED, fit(text, type));
  }

  static Fit fit(String text, Class<?> type) {
    if (type.isAssignableFrom(String.class)) {
      return Fit.ready(type == String.class ? 0 : 1, text);
    }
    if (type == Character.class) {
      return text.length() == 1 ? Fit.ready(2, text.charAt(0)) : null;
    }
    if (type == byte[].class) {
      boolean whole = StandardCharsets.UTF_8.newEncoder().canEncode(text);
      return whole ? Fit.ready(PARSED + 1, text.getBytes(StandardCharsets.UTF_8)) : null;
    }
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        if (((Enum<?>) constant).name().equals(text)) {
          return Fit.ready(PARSED, constant);
        }
      }
      return null;
    }
    if (!PARSERS.containsKey(type)) {
      return Fit.dearer(PARSED, Times.fit(text, type));
    }
    try {
      return Fit.ready(PARSED, PARSERS.get(type).apply(text));
    } catch (RuntimeException malformed) {
      return null;
    }
  }

  /** Null if it is of none of these types. */
  static Object encoded(Object value) {
    for (Class<?> type : PARSERS.keySet()) {
      if (type.isInstance(value)) {
        String text = value instanceof Locale ? ((Locale) value).toLanguageTag() : value.toString();
        return Encoder.typed(type.getSimpleName(), value instanceof char[] ? new String((char[]) value) : text);
      }
    }
    return null;
  }
}
