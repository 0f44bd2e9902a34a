package understudy.shim;

import java.lang.reflect.Constructor;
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
    if (types.isEmpty()) {
      return new Foreign(name, message);
    }
    for (Constructor<?> constructor : types.get(0).getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 1 && constructor.getParameterTypes()[0] == String.class) {
        Throwable made = (Throwable) Members.opened(constructor).newInstance(message);
        if (message.equals(made.getMessage())) {
          return made;
        }
      }
    }
    // As deserialisation does, by Throwable's constructor alone.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Object bare = factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class).invoke(
        factory.getMethod("getReflectionFactory").invoke(null), types.get(0),
        Throwable.class.getConstructor(String.class));
    return (Throwable) ((Constructor<?>) bare).newInstance(message);
  }
}
