package understudy.shim;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;

/** Dates, local times and instants, to and from the text of `$time`. */
final class Times {
  private Times() { }

  static Fit fit(String text, Class<?> type) {
    try {
      Object[] readings = readings(text);
      for (int rank = 0; rank < readings.length; rank++) {
        if (type.isInstance(readings[rank])) {
          return Fit.ready(type == readings[rank].getClass() ? rank : Decoder.WIDENED, readings[rank]);
        }
      }
      return null;
    } catch (DateTimeException | IllegalArgumentException malformed) {
      return null;
    }
  }

  /** A local time is no instant, nor the reverse: either would need a time zone to be assumed. */
  private static Object[] readings(String text) {
    if (text.indexOf('T') < 0) {
      return new Object[] {LocalDate.parse(text)};
    }
    Object time = DateTimeFormatter.ISO_DATE_TIME.parseBest(text, ZonedDateTime::from, LocalDateTime::from);
    if (time instanceof LocalDateTime) {
      return new Object[] {time};
    }
    ZonedDateTime zoned = (ZonedDateTime) time;
    Date date = zoned.getNano() % 1_000_000 == 0 ? Date.from(zoned.toInstant()) : null;
    return new Object[] {zoned.toOffsetDateTime(), zoned.toInstant(), zoned, date};
  }

  /** Null if it is no such time. */
  static Object encoded(Object value) {
    if (value instanceof LocalDate) {
      return new Tagged("$time", value.toString());
    }
    if (value instanceof LocalDateTime) {
      return new Tagged("$time", DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value));
    }
    if (value instanceof OffsetDateTime) {
      return new Tagged("$time", DateTimeFormatter.ISO_OFFSET_DATE_TIME.format((OffsetDateTime) value));
    }
    if (value instanceof Instant) {
      return encoded(((Instant) value).atOffset(ZoneOffset.UTC));
    }
    if (value instanceof ZonedDateTime) {
      ZonedDateTime zoned = (ZonedDateTime) value;
      return Encoder.typed("ZonedDateTime[" + zoned.getZone() + "]", encoded(zoned.toOffsetDateTime()));
    }
    // Its subclasses in java.sql hold more, or less, than an instant.
    return value.getClass() == Date.class ? Encoder.typed("Date", encoded(((Date) value).toInstant())) : null;
  }
}
