package understudy.shim;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The methods or constructors of one name, or a field. A call goes to the one that its arguments fit best. */
final class Overloads {
  /** As for javac, a variable number of arguments is the last resort; and a public method comes before any other. */
  private static final long SPREAD = 1L << 40;
  private static final long NOT_PUBLIC = 1L << 41;

  Field field;
  /** If set, an instance method is called on a new object of this class each time. */
  Class<?> madeAnew;
  private final String name;
  private final List<Signature> signatures = new ArrayList<>();

  Overloads(String name) {
    this.name = name;
  }

  private static final class Signature {
    final Executable code;
    final Shape[] shapes;

    Signature(Executable code, Shape owner) {
      this.code = Members.opened(code);
      shapes = Arrays.stream(code.getParameters()).map(taken -> owner.resolve(taken.getParameterizedType()))
          .toArray(Shape[]::new);
    }

    boolean isNarrowerThan(Signature other) {
      boolean narrower = false;
      for (int i = 0; i < Math.min(shapes.length, other.shapes.length); i++) {
        if (!other.shapes[i].raw.isAssignableFrom(shapes[i].raw)) {
          return false;
        }
        narrower |= other.shapes[i].raw != shapes[i].raw;
      }
      return narrower;
    }

    @Override
    public String toString() {
      String method = code instanceof Method ? "." + code.getName() : "";
      return Arrays.stream(code.getGenericParameterTypes())
          .map(type -> type.getTypeName().replaceAll("\\w+[.$]", ""))
          .collect(Collectors.joining(", ", code.getDeclaringClass().getSimpleName() + method + "(", ")"));
    }
  }

  /** One way to make a call. It has an argument for each of the request's, also where they go into one array. */
  final class Choice {
    private final Signature signature;
    private final boolean spread;
    private final List<Fit> arguments = new ArrayList<>();
    private long cost;

    private Choice(Signature signature, boolean spread) {
      this.signature = signature;
      this.spread = spread;
    }

    Object[] makeArguments() throws ReflectiveOperationException {
      return Fit.makeAll(arguments);
    }

    Object invoke(Object object, Object[] given) throws ReflectiveOperationException {
      Object receiver = madeAnew != null && needsObject(signature) ? newObject() : object;
      if (receiver == null && (signature == null ? !Members.isStatic(field) : needsObject(signature))) {
        throw new ProtocolError(name + " is not static, so it needs an object; give the subject a `$new`");
      }
      if (signature == null) {
        return field.get(receiver);
      }
      Object[] passed = given;
      if (spread) {
        int last = signature.shapes.length - 1;
        Object rest = Array.newInstance(signature.shapes[last].component.raw, given.length - last);
        for (int i = last; i < given.length; i++) {
          Array.set(rest, i - last, given[i]);
        }
        passed = Arrays.copyOf(given, last + 1);
        passed[last] = rest;
      }
      Executable code = signature.code;
      return code instanceof Method ? ((Method) code).invoke(receiver, passed)
          : ((Constructor<?>) code).newInstance(passed);
    }
  }

  private Object newObject() throws ReflectiveOperationException {
    try {
      return Members.opened(madeAnew.getDeclaredConstructor()).newInstance();
    } catch (NoSuchMethodException | InstantiationException absent) {
      throw new ProtocolError(name + " is not static, and its class has no constructor without parameters");
    }
  }

  void add(Executable code, Class<?> owner) {
    if (signatures.stream().noneMatch(known -> known.code.equals(code))) {
      signatures.add(new Signature(code, Shape.of(owner)));
      // Reflection promises no order.
      signatures.sort(Comparator.comparing(signature -> signature.code.toString()));
    }
  }

  void initialise() throws ClassNotFoundException {
    for (Signature signature : signatures) {
      Class<?> owner = signature.code.getDeclaringClass();
      Class.forName(owner.getName(), true, owner.getClassLoader());
    }
  }

  boolean needsObject() {
    return madeAnew == null && signatures.stream().anyMatch(Overloads::needsObject);
  }

  private static boolean needsObject(Signature signature) {
    return signature.code instanceof Method && !Members.isStatic(signature.code);
  }

  /** Those of the longest signature, if its class was compiled with them. */
  List<Object> parameterNames() {
    List<Object> names = new ArrayList<>();
    for (Signature signature : signatures) {
      Parameter[] parameters = signature.code.getParameters();
      if (parameters.length > names.size() && parameters[0].isNamePresent()) {
        names = Arrays.stream(parameters).map(Parameter::getName).collect(Collectors.toList());
      }
    }
    return names;
  }

  Choice choose(List<Object> args) {
    if (field != null && args.isEmpty()) {
      return new Choice(null, false);
    }
    List<Choice> best = new ArrayList<>();
    for (Signature signature : signatures) {
      Choice choice = fit(signature, args, false);
      if (choice == null && signature.code.isVarArgs()) {
        choice = fit(signature, args, true);
      }
      if (choice != null && (best.isEmpty() || choice.cost <= best.get(0).cost)) {
        if (!best.isEmpty() && choice.cost < best.get(0).cost) {
          best.clear();
        }
        best.add(choice);
      }
    }
    if (best.size() == 1) {
      return best.get(0);
    }
    List<Choice> tied = new ArrayList<>(best);
    best.removeIf(choice -> tied.stream().anyMatch(other -> other.signature.isNarrowerThan(choice.signature)));
    if (best.size() == 1) {
      return best.get(0);
    }
    throw new ProtocolError(best.isEmpty() ? "the arguments do not fit " + (field == null ? listed() : name)
        : "the arguments fit both " + best.get(0).signature + " and " + best.get(1).signature);
  }

  private String listed() {
    return signatures.stream().map(Signature::toString).collect(Collectors.joining(" or "));
  }

  private Choice fit(Signature signature, List<Object> args, boolean spread) {
    int last = signature.shapes.length - 1;
    if (spread ? args.size() < last : args.size() != last + 1) {
      return null;
    }
    Choice choice = new Choice(signature, spread);
    choice.cost = (spread ? SPREAD : 0) + (Modifier.isPublic(signature.code.getModifiers()) ? 0 : NOT_PUBLIC);
    for (int i = 0; i < args.size(); i++) {
      Fit fit = Decoder.fit(args.get(i), spread && i >= last ? signature.shapes[last].component : signature.shapes[i]);
      if (fit == null) {
        return null;
      }
      choice.cost += fit.cost;
      choice.arguments.add(fit);
    }
    return choice;
  }
}
