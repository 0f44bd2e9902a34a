package understudy.shim;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Implements a functional interface for a `$callback`: its calls are noted, and answered from the request. */
final class Callback implements InvocationHandler {
  /** One number is one object, so that a listener that was added can be removed. */
  private static final Map<List<Object>, Object> PROXIES = new ConcurrentHashMap<>();

  private final Long number;
  private volatile Shape shape;

  private Callback(Long number) {
    this.number = number;
  }

  static Fit fit(Long number, Shape shape) {
    Class<?> type = shape.raw;
    if (!type.isInterface() || Members.methods(type).stream().filter(Callback::needsBody).count() != 1) {
      return null;
    }
    return new Fit(0, () -> {
      Object proxy = PROXIES.computeIfAbsent(Arrays.asList(number, type),
          key -> Proxy.newProxyInstance(Program.LOADER, new Class<?>[] {type}, new Callback(number)));
      ((Callback) Proxy.getInvocationHandler(proxy)).shape = shape;
      Call.current().patient = true;
      return proxy;
    });
  }

  /** Comparator declares `equals` again, which Object implements. */
  private static boolean needsBody(Method method) {
    return Modifier.isAbstract(method.getModifiers()) && Arrays.stream(Object.class.getMethods()).noneMatch(
        own -> own.getName().equals(method.getName())
            && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
  }

  /** Null if it is no callback. */
  static Long numberOf(Object value) {
    Object handler = value instanceof Proxy ? Proxy.getInvocationHandler(value) : null;
    return handler instanceof Callback ? ((Callback) handler).number : null;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] given) throws Throwable {
    Object[] args = given == null ? new Object[0] : given;
    if (method.isDefault()) {
      return runDefault(proxy, method, args);
    }
    if (method.getDeclaringClass() == Object.class) {
      return "equals".equals(method.getName()) ? proxy == args[0] : method.invoke(number);
    }
    return Call.current().dialogue.ask(number, args, shape.resolve(method.getGenericReturnType()),
        method.getExceptionTypes());
  }

  private static Object runDefault(Object proxy, Method method, Object[] args) throws Throwable {
    Class<?> owner = method.getDeclaringClass();
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    if ("1.8".equals(System.getProperty("java.specification.version"))) {
      lookup = Members.opened(MethodHandles.Lookup.class.getDeclaredConstructor(Class.class, int.class))
          .newInstance(owner, MethodHandles.Lookup.PRIVATE);
    } else if (Program.owns(owner)) {
      // The program's interface need not be public. This method is new in Java 9.
      Method opener = MethodHandles.class.getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class);
      lookup = (MethodHandles.Lookup) opener.invoke(null, owner, lookup);
    }
    MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    return lookup.findSpecial(owner, method.getName(), type, owner).asFixedArity().bindTo(proxy)
        .invokeWithArguments(args);
  }
}
