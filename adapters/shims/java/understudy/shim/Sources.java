package understudy.shim;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The clocks and random sources that the program gets in place of the JDK's. Redirection finds each by its name:
 * `nowOfInstant` stands for `Instant.now`, and `newOfDate` for `new Date()`. A receiver comes first.
 */
public final class Sources {
  private Sources() { }

  public static long currentTimeMillisOfSystem() {
    return nowOfInstant().toEpochMilli();
  }

  public static Instant nowOfInstant() {
    return Instant.EPOCH.plus(Reads.microseconds(), ChronoUnit.MICROS);
  }

  public static LocalDate nowOfLocalDate() {
    return LocalDate.now(systemDefaultZoneOfClock());
  }

  public static LocalDate nowOfLocalDate(ZoneId zone) {
    return LocalDate.now(systemOfClock(zone));
  }

  public static LocalTime nowOfLocalTime() {
    return LocalTime.now(systemDefaultZoneOfClock());
  }

  public static LocalTime nowOfLocalTime(ZoneId zone) {
    return LocalTime.now(systemOfClock(zone));
  }

  public static LocalDateTime nowOfLocalDateTime() {
    return LocalDateTime.now(systemDefaultZoneOfClock());
  }

  public static LocalDateTime nowOfLocalDateTime(ZoneId zone) {
    return LocalDateTime.now(systemOfClock(zone));
  }

  public static OffsetDateTime nowOfOffsetDateTime() {
    return OffsetDateTime.now(systemDefaultZoneOfClock());
  }

  public static OffsetDateTime nowOfOffsetDateTime(ZoneId zone) {
    return OffsetDateTime.now(systemOfClock(zone));
  }

  public static ZonedDateTime nowOfZonedDateTime() {
    return ZonedDateTime.now(systemDefaultZoneOfClock());
  }

  public static ZonedDateTime nowOfZonedDateTime(ZoneId zone) {
    return ZonedDateTime.now(systemOfClock(zone));
  }

  public static Year nowOfYear() {
    return Year.now(systemDefaultZoneOfClock());
  }

  public static Year nowOfYear(ZoneId zone) {
    return Year.now(systemOfClock(zone));
  }

  public static YearMonth nowOfYearMonth() {
    return YearMonth.now(systemDefaultZoneOfClock());
  }

  public static YearMonth nowOfYearMonth(ZoneId zone) {
    return YearMonth.now(systemOfClock(zone));
  }

  public static Clock systemUTCOfClock() {
    return systemOfClock(ZoneOffset.UTC);
  }

  public static Clock systemDefaultZoneOfClock() {
    return systemOfClock(ZoneId.systemDefault());
  }

  public static Clock systemOfClock(ZoneId zone) {
    return new Clock() {
      @Override
      public ZoneId getZone() {
        return zone;
      }

      @Override
      public Clock withZone(ZoneId other) {
        return systemOfClock(other);
      }

      @Override
      public Instant instant() {
        return nowOfInstant();
      }
    };
  }

  public static Date newOfDate() {
    return new Date(currentTimeMillisOfSystem());
  }

  public static GregorianCalendar newOfGregorianCalendar() {
    return setToNow(new GregorianCalendar());
  }

  public static Calendar getInstanceOfCalendar() {
    return setToNow(Calendar.getInstance());
  }

  public static Calendar getInstanceOfCalendar(TimeZone zone) {
    return setToNow(Calendar.getInstance(zone));
  }

  public static Calendar getInstanceOfCalendar(Locale locale) {
    return setToNow(Calendar.getInstance(locale));
  }

  public static Calendar getInstanceOfCalendar(TimeZone zone, Locale locale) {
    return setToNow(Calendar.getInstance(zone, locale));
  }

  public static double randomOfMath() {
    return Reads.draw();
  }

  public static Random newOfRandom() {
    return new Draws.Plain();
  }

  public static SecureRandom newOfSecureRandom() {
    return new Draws.Secure();
  }

  public static int nextIntOfThreadLocalRandom(ThreadLocalRandom receiver) {
    return newOfRandom().nextInt();
  }

  public static int nextIntOfThreadLocalRandom(ThreadLocalRandom receiver, int bound) {
    return newOfRandom().nextInt(bound);
  }

  public static int nextIntOfThreadLocalRandom(ThreadLocalRandom receiver, int origin, int bound) {
    return new Draws.Plain().nextInt(origin, bound);
  }

  public static long nextLongOfThreadLocalRandom(ThreadLocalRandom receiver) {
    return newOfRandom().nextLong();
  }

  public static long nextLongOfThreadLocalRandom(ThreadLocalRandom receiver, long bound) {
    return nextLongOfThreadLocalRandom(receiver, 0, bound);
  }

  public static long nextLongOfThreadLocalRandom(ThreadLocalRandom receiver, long origin, long bound) {
    return bound <= origin ? receiver.nextLong(origin, bound)
        : origin + (long) (Reads.draw() * ((double) bound - origin));
  }

  public static double nextDoubleOfThreadLocalRandom(ThreadLocalRandom receiver) {
    return Reads.draw();
  }

  public static double nextDoubleOfThreadLocalRandom(ThreadLocalRandom receiver, double bound) {
    return nextDoubleOfThreadLocalRandom(receiver, 0, bound);
  }

  public static double nextDoubleOfThreadLocalRandom(ThreadLocalRandom receiver, double origin, double bound) {
    return origin < bound ? origin + Reads.draw() * (bound - origin) : receiver.nextDouble(origin, bound);
  }

  public static boolean nextBooleanOfThreadLocalRandom(ThreadLocalRandom receiver) {
    return newOfRandom().nextBoolean();
  }

  public static void shuffleOfCollections(List<?> list) {
    Collections.shuffle(list, newOfRandom());
  }

  public static UUID randomUUIDOfUUID() {
    ByteBuffer bytes = ByteBuffer.allocate(16);
    Reads.fill(bytes.array());
    // Version 4, and the variant of RFC 4122.
    return new UUID(bytes.getLong() & ~0xf000L | 0x4000L, bytes.getLong() << 2 >>> 2 | Long.MIN_VALUE);
  }

  private static <T extends Calendar> T setToNow(T calendar) {
    calendar.setTimeInMillis(currentTimeMillisOfSystem());
    return calendar;
  }
}
