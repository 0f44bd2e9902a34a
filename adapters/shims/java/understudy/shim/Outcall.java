package understudy.shim;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ForkJoinWorkerThread;

/** A place where the program may call an external. A live server lets the call through, and any other answers it. */
public final class Outcall {
  static boolean live;
  private static final List<Outcall> SITES = new CopyOnWriteArrayList<>();
  /** A thread that an external starts is the external's too. */
  private static final ThreadLocal<Thread> ENTERED_BY = new InheritableThreadLocal<>();

  final int number;
  private final List<External> externals;
  private final String owner;
  private final String name;
  private final String descriptor;
  private final int receivers;
  private final boolean virtual;
  private MethodHandle real;
  /** Null if its class is not installed. */
  private Method declaration;

  /** The names are as a class file stores them. Any receiver is the first parameter in `descriptor`. */
  Outcall(List<External> externals, String owner, String name, String descriptor, boolean isStatic, boolean virtual) {
    this.externals = externals;
    this.owner = ClassFile.spelt(owner);
    this.name = ClassFile.spelt(name);
    this.descriptor = ClassFile.spelt(descriptor).replace('.', '/');
    this.virtual = virtual;
    receivers = isStatic ? 0 : 1;
    synchronized (SITES) {
      number = SITES.size();
      SITES.add(this);
    }
  }

  /** The static method, in the class of this place, that does what the place did. */
  String realName() {
    return "understudy$" + number;
  }

  /** Whether an external's own code is running, whose calls, reads and printing are not the program's. */
  static boolean isInside() {
    Thread entered = ENTERED_BY.get();
    Thread thread = Thread.currentThread();
    return entered == thread || entered != null && !(thread instanceof ForkJoinWorkerThread);
  }

  /** The edited classes call this. */
  public static Object make(MethodHandles.Lookup caller, int site, Object[] args) throws Throwable {
    return SITES.get(site).resolved(caller).call(args);
  }

  private synchronized Outcall resolved(MethodHandles.Lookup caller) throws ReflectiveOperationException {
    if (real == null) {
      MethodType type = MethodType.fromMethodDescriptorString(descriptor, Program.LOADER);
      real = caller.findStatic(caller.lookupClass(), realName(), type);
      Class<?>[] taken = type.dropParameterTypes(0, receivers).parameterArray();
      Class<?> holder = Program.load(owner);
      for (Method method : holder == null ? new ArrayList<Method>() : Members.methods(holder)) {
        if (method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), taken)) {
          declaration = method;
        }
      }
    }
    return this;
  }

  private boolean applies(External external, Object[] args) {
    if (receivers == 0) {
      return true;
    }
    return args[0] != null && external.covers(args[0].getClass()) && Callback.numberOf(args[0]) == null
        && !(virtual && external.isRelayedBy(args[0].getClass()));
  }

  private Object call(Object[] args) throws Throwable {
    External external = externals.stream().filter(each -> applies(each, args)).findFirst().orElse(null);
    if (external == null || isInside()) {
      return real.invokeWithArguments(args);
    }
    Call call = Call.current();
    String to = external.target + "." + external.operation;
    if (call == null) {
      return live ? runReal(args) : Dialogue.nothing(real.type().returnType());
    }
    if (declaration != null) {
      call.dialogue.name(to, declaration.getParameters());
    }
    if (live) {
      return call.dialogue.forward(to, shown(args), () -> runReal(args));
    }
    if (declaration == null) {
      return call.dialogue.ask(to, shown(args), Shape.of(real.type().returnType()));
    }
    Shape result = Shape.of(receivers == 0 ? declaration.getDeclaringClass() : args[0].getClass())
        .resolve(declaration.getGenericReturnType());
    boolean fits = real.type().returnType().isAssignableFrom(result.raw);
    return call.dialogue.ask(to, shown(args), fits ? result : Shape.of(real.type().returnType()),
        declaration.getExceptionTypes());
  }

  private Object runReal(Object[] args) throws Throwable {
    ENTERED_BY.set(Thread.currentThread());
    try {
      return real.invokeWithArguments(args);
    } finally {
      ENTERED_BY.remove();
    }
  }

  /** As the source spells them: without the receiver, and with a variable number of them spread. */
  private Object[] shown(Object[] args) {
    List<Object> shown = new ArrayList<>(Arrays.asList(args).subList(receivers, args.length));
    if (declaration != null && declaration.isVarArgs() && args[args.length - 1] != null) {
      Object rest = shown.remove(shown.size() - 1);
      for (int i = 0; i < Array.getLength(rest); i++) {
        shown.add(Array.get(rest, i));
      }
    }
    return shown.toArray();
  }
}
