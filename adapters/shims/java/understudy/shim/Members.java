package understudy.shim;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The methods and fields of a class, private and inherited ones included. */
final class Members {
  private static final ClassValue<Map<String, Field>> FIELDS = new ClassValue<Map<String, Field>>() {
    @Override
    protected Map<String, Field> computeValue(Class<?> type) {
      Map<String, Field> fields = new LinkedHashMap<>();
      for (Class<?> owner = type; owner != null && Program.owns(owner); owner = owner.getSuperclass()) {
        for (Field field : owner.getDeclaredFields()) {
          int modifiers = field.getModifiers();
          if (!Modifier.isStatic(modifiers) && !field.isSynthetic()) {
            boolean hidden = fields.containsKey(field.getName());
            fields.put((hidden ? owner.getSimpleName() + "." : "") + field.getName(), opened(field));
          }
        }
      }
      return fields;
    }
  };

  private Members() { }

  /** The instance fields that the program's own classes declare. */
  static Map<String, Field> fields(Class<?> type) {
    return FIELDS.get(type);
  }

  /** Whether its fields are all that an instance holds, as no class of the JDK keeps a part. */
  static boolean isPlain(Class<?> type) {
    Class<?> base = type;
    while (base != null && Program.owns(base)) {
      base = base.getSuperclass();
    }
    return base != type && !type.isSynthetic() && (base == Object.class || base == Number.class || isRecord(type));
  }

  static boolean isRecord(Class<?> type) {
    return type.getSuperclass() != null && "java.lang.Record".equals(type.getSuperclass().getName());
  }

  /** Without those that are overridden. */
  static List<Method> methods(Class<?> type) {
    List<Class<?>> owners = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      owners.add(owner);
    }
    Shape shape = Shape.of(type);
    Map<List<Object>, Method> methods = new LinkedHashMap<>();
    for (int i = 0; i < owners.size(); i++) {
      Class<?> owner = owners.get(i);
      Collections.addAll(owners, owner.getInterfaces());
      for (Method method : owner.getDeclaredMethods()) {
        List<Object> signature = new ArrayList<>(Collections.singleton(method.getName()));
        Arrays.stream(method.getGenericParameterTypes()).forEach(taken -> signature.add(shape.resolve(taken).raw));
        if (!method.isSynthetic() && !(i > 0 && owner.isInterface() && isStatic(method))) {
          methods.putIfAbsent(signature, method);
        }
      }
    }
    return new ArrayList<>(methods.values());
  }

  /** A static or instance field, or null. */
  static Field field(Class<?> type, String name) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return opened(field);
        }
      }
    }
    return null;
  }

  /** The public method `name()`, `getName()` or `isName()`, or null. */
  static Method getter(Class<?> type, String name) {
    List<String> names = Arrays.asList(name, accessor("get", name), accessor("is", name));
    for (Method method : type.getMethods()) {
      if (method.getParameterCount() == 0 && method.getReturnType() != void.class && names.contains(method.getName())) {
        return opened(method);
      }
    }
    return null;
  }

  static String accessor(String prefix, String name) {
    return name.isEmpty() ? prefix : prefix + Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  static boolean isStatic(Member member) {
    return Modifier.isStatic(member.getModifiers());
  }

  static <T extends AccessibleObject> T opened(T member) {
    try {
      member.setAccessible(true);
    } catch (RuntimeException closed) {
      // It is private to a module of the JDK. Using it will say so.
    }
    return member;
  }
}
