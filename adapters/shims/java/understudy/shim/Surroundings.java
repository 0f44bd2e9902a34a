package understudy.shim;

import java.util.Locale;

/** Applies the stored locale. The JVM takes the time zone from TZ by itself. */
final class Surroundings {
  private Surroundings() { }

  /** The JVM is started in C.UTF-8, with the stored LC_ALL under another name. */
  static void applyLocale() {
    Locale language = localeOf("LC_MESSAGES");
    if (language != null) {
      Locale formats = Locale.getDefault(Locale.Category.FORMAT);
      Locale.setDefault(language);
      Locale.setDefault(Locale.Category.FORMAT, formats);
    }
    Locale formats = localeOf("LC_CTYPE");
    if (formats != null) {
      Locale.setDefault(Locale.Category.FORMAT, formats);
    }
  }

  private static Locale localeOf(String category) {
    for (String variable : new String[] {"UNDERSTUDY_LC_ALL", category, "LANG"}) {
      String name = System.getenv(variable);
      if (name != null && !name.isEmpty()) {
        return name.indexOf('_') < 0 ? null : Locale.forLanguageTag(name.split("[.@]")[0].replace('_', '-'));
      }
    }
    return null;
  }
}
