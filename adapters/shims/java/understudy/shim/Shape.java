package understudy.shim;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** A declared type, with its type variables filled in as far as the declarations tell. */
final class Shape {
  static final Shape ANY = of(Object.class);

  final Class<?> raw;
  /** An array's elements. */
  final Shape component;
  private final Map<Type, Shape> given;
  private Map<Type, Shape> inherited;

  private Shape(Class<?> raw, Shape component, Map<Type, Shape> given) {
    this.raw = raw;
    this.component = component;
    this.given = given;
  }

  static Shape of(Class<?> raw) {
    return new Shape(raw, raw.isArray() ? of(raw.getComponentType()) : null, Collections.emptyMap());
  }

  /** What `type` means where a member of this type, or of a supertype, is declared with it. */
  Shape resolve(Type type) {
    if (type instanceof Class) {
      return of((Class<?>) type);
    }
    if (inherited == null) {
      Map<Type, Shape> variables = new HashMap<>(given);
      inherit(raw, variables);
      inherited = variables;
    }
    return resolve(type, inherited);
  }

  private static Shape resolve(Type type, Map<Type, Shape> variables) {
    if (type instanceof ParameterizedType) {
      Class<?> raw = (Class<?>) ((ParameterizedType) type).getRawType();
      Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
      Map<Type, Shape> given = new HashMap<>();
      for (int i = 0; i < arguments.length; i++) {
        given.put(raw.getTypeParameters()[i], resolve(arguments[i], variables));
      }
      return new Shape(raw, null, given);
    }
    if (type instanceof GenericArrayType) {
      Shape component = resolve(((GenericArrayType) type).getGenericComponentType(), variables);
      return new Shape(Array.newInstance(component.raw, 0).getClass(), component, Collections.emptyMap());
    }
    if (type instanceof WildcardType) {
      Type[] lower = ((WildcardType) type).getLowerBounds();
      return resolve(lower.length > 0 ? lower[0] : ((WildcardType) type).getUpperBounds()[0], variables);
    }
    if (!(type instanceof TypeVariable)) {
      return of((Class<?>) type);
    }
    if (variables.containsKey(type)) {
      return variables.get(type);
    }
    // A bound may name its own variable, as in `T extends Comparable<T>`.
    Map<Type, Shape> within = new HashMap<>(variables);
    within.put(type, ANY);
    return resolve(((TypeVariable<?>) type).getBounds()[0], within);
  }

  /** The type argument that this type gives to a generic supertype; Object if that is none of its supertypes. */
  Shape argument(Class<?> supertype, int index) {
    return resolve(supertype.getTypeParameters()[index]);
  }

  private static void inherit(Class<?> type, Map<Type, Shape> variables) {
    Type[] interfaces = type.getGenericInterfaces();
    for (int i = 0; i <= interfaces.length; i++) {
      Type supertype = i < interfaces.length ? interfaces[i] : type.getGenericSuperclass();
      if (supertype != null) {
        Shape shape = resolve(supertype, variables);
        variables.putAll(shape.given);
        inherit(shape.raw, variables);
      }
    }
  }
}
