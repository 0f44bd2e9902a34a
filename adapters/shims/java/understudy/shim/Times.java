package understudy.shim;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;

/** Dates, local times and instants, to and from the text of `$time`. */
final class Times {
  private Times() { }

  static Fit fit(String text, Class<?> type) {
    try {
      Object[] readings = readings(text);
      Object older = older(readings[0], type);
      if (older != null) {
        return Fit.ready(readings.length, older);
      }
      for (int rank = 0; rank < readings.length; rank++) {
        if (type.isInstance(readings[rank])) {
          return Fit.ready(type == readings[rank].getClass() ? rank : Decoder.WIDENED, readings[rank]);
        }
      }
      return null;
    } catch (DateTimeException | IllegalArgumentException | ReflectiveOperationException malformed) {
      return null;
    }
  }

  /** The time as a Calendar or a class of java.sql, if that is the type. */
  private static Object older(Object time, Class<?> type) throws ReflectiveOperationException {
    if (!(time instanceof OffsetDateTime)) {
      boolean day = time instanceof LocalDate && "java.sql.Date".equals(type.getName());
      return day ? type.getMethod("valueOf", LocalDate.class).invoke(null, time) : null;
    }
    if ("java.sql.Timestamp".equals(type.getName())) {
      return type.getMethod("from", Instant.class).invoke(null, ((OffsetDateTime) time).toInstant());
    }
    return type == Calendar.class ? GregorianCalendar.from(((OffsetDateTime) time).toZonedDateTime()) : null;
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
    if (value instanceof GregorianCalendar) {
      return Encoder.typed("Calendar", encoded(((GregorianCalendar) value).toZonedDateTime().toOffsetDateTime()));
    }
    // By name, as a runtime may lack java.sql.
    switch (value.getClass().getName()) {
      case "java.util.Date":
      case "java.sql.Timestamp":
        return Encoder.typed(value.getClass().getSimpleName(), encoded(((Date) value).toInstant()));
      case "java.sql.Date":
        return Encoder.typed("java.sql.Date", new Tagged("$time", value.toString()));
      default:
        return null;
    }
  }
}
