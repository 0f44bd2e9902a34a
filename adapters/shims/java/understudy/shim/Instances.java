package understudy.shim;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Fits a record to a map, or to one of the program's classes. Every key must find its place. */
final class Instances {
  private Instances() { }

  /** `className` is that of an `$object`, and null for a plain record. */
  static Fit fit(Map<String, Object> fields, String className, Shape declared) {
    Shape shape = className == null ? declared : named(className, declared);
    Class<?> type = shape.raw;
    if (!Members.isPlain(type) || Modifier.isAbstract(type.getModifiers())) {
      List<Object> pairs = new ArrayList<>();
      fields.forEach((key, value) -> pairs.add(Arrays.asList(key, value)));
      return Fit.dearer(className == null ? 0 : Decoder.WIDENED, Containers.fitPairs(pairs, shape));
    }
    boolean own = type.getSimpleName().equals(className);
    // An object that was taken apart is put back as it was, and a constructor might change it.
    Fit fit = own ? restored(fields, shape) : null;
    fit = fit == null ? constructed(fields, shape) : fit;
    fit = fit == null ? filled(fields, shape) : fit;
    Fit found = fit == null ? restored(fields, shape) : fit;
    return found == null ? null : new Fit(found.cost + (own ? -Decoder.WIDENED : 1), () -> Call.passed(found.make()));
  }

  private static Shape named(String className, Shape declared) {
    if (!declared.raw.getSimpleName().equals(className)) {
      for (Class<?> type : Program.find(className)) {
        if (declared.raw.isAssignableFrom(type)) {
          return Shape.of(type);
        }
      }
    }
    return declared;
  }

  /** By a constructor whose parameters are named as the keys. */
  private static Fit constructed(Map<String, Object> fields, Shape shape) {
    Constructor<?>[] constructors = shape.raw.getDeclaredConstructors();
    Arrays.sort(constructors, Comparator.comparing(Constructor::toString));
    Fit best = null;
    for (Constructor<?> constructor : constructors) {
      List<Fit> parts = new ArrayList<>();
      for (Parameter parameter : constructor.getParameters()) {
        boolean given = parameter.isNamePresent() && fields.containsKey(parameter.getName());
        parts.add(given ? Decoder.fit(fields.get(parameter.getName()), shape.resolve(parameter.getParameterizedType()))
            : null);
      }
      Fit fit = parts.size() == fields.size() ? Fit.of(0, parts, Members.opened(constructor)::newInstance) : null;
      best = fit != null && (best == null || fit.cost < best.cost) ? fit : best;
    }
    return best;
  }

  /** As a bean: by the constructor without parameters, and then a setter or a field for each key. */
  private static Fit filled(Map<String, Object> fields, Shape shape) {
    try {
      return assigned(fields, shape, Members.opened(shape.raw.getDeclaredConstructor())::newInstance, true);
    } catch (NoSuchMethodException absent) {
      return null;
    }
  }

  /** Without a constructor, as deserialisation does, if the keys are just its fields. */
  private static Fit restored(Map<String, Object> fields, Shape shape) {
    if (!Members.fields(shape.raw).keySet().equals(fields.keySet())) {
      return null;
    }
    return assigned(fields, shape, () -> blank(shape.raw), false);
  }

  /** An instance for which no constructor has run. */
  static Object blank(Class<?> type) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Object allocator = Members.opened(unsafe.getDeclaredField("theUnsafe")).get(null);
    return unsafe.getMethod("allocateInstance", Class.class).invoke(allocator, type);
  }

  private static Fit assigned(Map<String, Object> fields, Shape shape, Fit.Maker blank, boolean bySetters) {
    if (Members.isRecord(shape.raw)) {
      return null;
    }
    List<Object> places = new ArrayList<>();
    List<Fit> parts = new ArrayList<>();
    fields.forEach((key, value) -> {
      Method setter = bySetters ? setter(shape, key, value) : null;
      Field field = Members.fields(shape.raw).get(key);
      places.add(setter == null ? field : setter);
      if (setter != null) {
        parts.add(Decoder.fit(value, shape.resolve(setter.getGenericParameterTypes()[0])));
      } else {
        parts.add(field == null ? null : Decoder.fit(value, shape.resolve(field.getGenericType())));
      }
    });
    return Fit.of(0, parts, made -> {
      Object instance = blank.make();
      for (int i = 0; i < made.length; i++) {
        if (places.get(i) instanceof Field) {
          ((Field) places.get(i)).set(instance, made[i]);
        } else {
          ((Method) places.get(i)).invoke(instance, made[i]);
        }
      }
      return instance;
    });
  }

  private static Method setter(Shape shape, String key, Object value) {
    String name = Members.accessor("set", key);
    Method[] setters = Arrays.stream(shape.raw.getMethods())
        .filter(method -> method.getName().equals(name) && method.getParameterCount() == 1 && !Members.isStatic(method))
        .sorted(Comparator.comparing(Method::isBridge).thenComparing(Method::toString)).toArray(Method[]::new);
    for (Method setter : setters) {
      if (setters.length == 1 || Decoder.fit(value, shape.resolve(setter.getGenericParameterTypes()[0])) != null) {
        return Members.opened(setter);
      }
    }
    return null;
  }
}
