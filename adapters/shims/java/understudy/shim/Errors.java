package understudy.shim;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Exceptions, to and from the protocol's `error`. */
final class Errors {
  private static final String[] PACKAGES =
      {"java.lang.", "java.io.", "java.util.", "java.util.concurrent.", "java.net.", "java.nio.file.", "java.sql."};
  private static final String SQL = "java.sql.SQLException";

  private Errors() { }

  /** Stands for an error of a type that the program does not have. */
  private static final class Foreign extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final String type;

    Foreign(String type, String message) {
      super(message);
      this.type = type;
    }
  }

  /** Without the wrappers that reflection and a callback's proxy put around it. */
  static Throwable raised(Throwable caught) {
    Throwable error = caught instanceof InvocationTargetException ? caught.getCause() : caught;
    return error instanceof UndeclaredThrowableException && error.getCause() != null ? error.getCause() : error;
  }

  static Map<String, Object> encoded(Throwable error) {
    Class<?> type = error.getClass().isAnonymousClass() ? error.getClass().getSuperclass() : error.getClass();
    String message = error.getMessage();
    return Json.members("type", error instanceof Foreign ? ((Foreign) error).type : type.getSimpleName(),
        "message", message == null ? "" : message);
  }

  /** With what a handler may read besides the message. */
  static Map<String, Object> withFields(Throwable error) {
    Map<String, Object> fields = Json.members();
    try {
      for (Map.Entry<String, Field> field : Members.fields(error.getClass()).entrySet()) {
        fields.put(field.getKey(), Encoder.encoded(field.getValue().get(error), null));
      }
      if (isOfSql(error.getClass())) {
        fields.put("SQLState", error.getClass().getMethod("getSQLState").invoke(error));
        fields.put("vendorCode", error.getClass().getMethod("getErrorCode").invoke(error));
      }
    } catch (ReflectiveOperationException unreadable) {
      // The fields before it still count.
    }
    Map<String, Object> encoded = encoded(error);
    if (!fields.isEmpty()) {
      encoded.put("fields", fields);
    }
    return encoded;
  }

  /** By name, as a runtime may lack java.sql. */
  private static boolean isOfSql(Class<?> type) {
    return type != null && (SQL.equals(type.getName()) || isOfSql(type.getSuperclass()));
  }

  static Map<String, Object> ofLoading(Throwable caught) {
    Throwable error = caught instanceof ExceptionInInitializerError && caught.getCause() != null ? caught.getCause()
        : caught;
    Map<String, Object> encoded = encoded(error);
    List<Object> place = Program.placeOf(error);
    if (!(error instanceof ProtocolError)) {
      encoded.put("message", (place == null ? "" : place.get(0) + ":" + place.get(1) + ": ") + encoded.get("type")
          + ": " + encoded.get("message")
          + (error instanceof NoClassDefFoundError ? "; add the jar or folder that has it to `require:`" : ""));
    }
    return encoded;
  }

  /** Its class is looked for among the `declared` ones first. */
  static Throwable rebuilt(Map<String, Object> error, Class<?>[] declared) throws ReflectiveOperationException {
    String name = String.valueOf(error.get("type"));
    String message = String.valueOf(error.getOrDefault("message", ""));
    List<Class<?>> types = new ArrayList<>(Arrays.asList(declared));
    types.removeIf(type -> !type.getSimpleName().equals(name));
    types.addAll(Program.find(name));
    for (String prefix : PACKAGES) {
      types.add(Program.load(prefix + name));
    }
    types.removeIf(type -> type == null || !Throwable.class.isAssignableFrom(type)
        || Modifier.isAbstract(type.getModifiers()));
    Map<String, Object> fields = Json.record(error.get("fields"));
    if (types.isEmpty() && !fields.containsKey("SQLState")) {
      return new Foreign(name, message);
    }
    // A driver's own subclass is often not named in the program.
    Class<?> type = types.isEmpty() ? Class.forName(SQL) : types.get(0);
    Throwable made = !isOfSql(type) ? constructed(type, message)
        : bare(type, Class.forName(SQL).getConstructor(String.class, String.class, int.class), message,
            fields.get("SQLState"), ((Number) fields.getOrDefault("vendorCode", 0)).intValue());
    for (Map.Entry<String, Field> field : Members.fields(type).entrySet()) {
      Fit fit = !fields.containsKey(field.getKey()) ? null
          : Decoder.fit(fields.get(field.getKey()), Shape.of(type).resolve(field.getValue().getGenericType()));
      if (fit != null) {
        field.getValue().set(made, fit.make());
      }
    }
    return made;
  }

  private static Throwable constructed(Class<?> type, String message) throws ReflectiveOperationException {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 1 && constructor.getParameterTypes()[0] == String.class) {
        Throwable made = (Throwable) Members.opened(constructor).newInstance(message);
        if (message.equals(made.getMessage())) {
          return made;
        }
      }
    }
    return bare(type, Throwable.class.getConstructor(String.class), message);
  }

  /** As deserialisation does, by a base class's constructor alone. */
  private static Throwable bare(Class<?> type, Constructor<?> base, Object... args)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Object bare = factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class).invoke(
        factory.getMethod("getReflectionFactory").invoke(null), type, base);
    return (Throwable) ((Constructor<?>) bare).newInstance(args);
  }
}
