package understudy.shim;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** One operation of an external. Classes go by their names here, as this is asked while they load. */
final class External {
  static final List<External> ALL = new ArrayList<>();
  private static final Map<String, Set<String>> ANCESTRIES = new ConcurrentHashMap<>();

  final String target;
  final String operation;
  private final String squeezedTarget;
  private final String squeezedOperation;
  /** Those of the class path that the target names. If there is none, any class of that name is meant. */
  private final List<String> classes;
  /** The program's own subclasses that pass the operation on. They run, and the call that they make counts. */
  private final Set<String> relays = ConcurrentHashMap.newKeySet();

  private External(String target, String operation) {
    this.target = target;
    this.operation = operation;
    squeezedTarget = squeezed(".".concat(target.replace("::", ".")));
    squeezedOperation = squeezed(operation);
    classes = Program.classNames().stream().filter(name -> isNamed(name) && Loader.codeOf(name) != null)
        .collect(Collectors.toList());
    if (classes.isEmpty() && Loader.codeOf(target) != null) {
      classes.add(target);
    }
  }

  /** Call this before any class of the program loads. */
  static void declare(List<Object> externals) {
    for (Object declared : externals) {
      for (Object operation : Json.list(Json.record(declared).get("operations"))) {
        ALL.add(new External((String) Json.record(declared).get("target"), (String) operation));
      }
    }
  }

  /** A misspelt name would leave the real thing to be called on every replay. */
  void check() {
    if (classes.isEmpty()) {
      throw new ProtocolError("the external " + target + " is no class of the program; give a JDK class's full name");
    }
    if (classes.stream().flatMap(name -> Members.methods(Program.load(name)).stream())
        .noneMatch(method -> squeezed(method.getName()).equals(squeezedOperation))) {
      throw new ProtocolError("the external " + target + " has no method " + operation);
    }
  }

  /** Those that a method may turn out to be. Both names are as a class file stores them. */
  static List<External> reachedBy(String owner, String method) {
    String name = squeezed(ClassFile.spelt(method));
    List<External> found = new ArrayList<>();
    for (External external : ALL) {
      if (external.squeezedOperation.equals(name) && external.isRelatedTo(ClassFile.spelt(owner))) {
        found.add(external);
      }
    }
    return found;
  }

  /** One whose target the type is or extends, or null. */
  static External of(Class<?> type) {
    return ALL.stream().filter(external -> external.covers(type)).findFirst().orElse(null);
  }

  boolean covers(Class<?> type) {
    if (type == null) {
      return false;
    }
    boolean covered = isTarget(type.getName()) || covers(type.getSuperclass());
    for (Class<?> implemented : type.getInterfaces()) {
      covered = covered || covers(implemented);
    }
    return covered;
  }

  void addRelay(String name) {
    if (!isTarget(name) && extendsTarget(name)) {
      relays.add(name);
    }
  }

  boolean isRelay(String name) {
    return relays.contains(name);
  }

  boolean isRelayedBy(Class<?> type) {
    return type != null && (isRelay(type.getName()) || isRelayedBy(type.getSuperclass()));
  }

  /** So that another language's `mailer.send_text` is `Mailer.sendText`. */
  private static String squeezed(String name) {
    return name.replace("_", "").replace('$', '.').toLowerCase(Locale.ROOT);
  }

  private boolean isNamed(String name) {
    return squeezed(".".concat(name)).endsWith(squeezedTarget);
  }

  private boolean isTarget(String name) {
    return classes.isEmpty() ? isNamed(name) : classes.contains(name);
  }

  private boolean extendsTarget(String name) {
    return ancestry(name).stream().anyMatch(this::isTarget);
  }

  private boolean isRelatedTo(String name) {
    return extendsTarget(name) || classes.stream().anyMatch(known -> ancestry(known).contains(name));
  }

  /** The class and all that it inherits from, as far as they are installed. */
  private static Set<String> ancestry(String name) {
    Set<String> names = ANCESTRIES.get(name);
    if (names == null) {
      names = new HashSet<>();
      names.add(name);
      ClassFile code = Loader.codeOf(name);
      for (String parent : code == null ? new ArrayList<String>() : code.parents()) {
        names.addAll(ancestry(ClassFile.spelt(parent)));
      }
      ANCESTRIES.put(name, names);
    }
    return names;
  }
}
