package understudy.shim;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A subject's target, and the methods behind each of its operations. */
final class Subject {
  final String name;
  final List<Object> state;
  /** The object in the static field that the target names, if it names one. */
  private Object receiver;
  private List<Class<?>> owners;
  private final Map<String, Overloads> operations = new TreeMap<>();
  private final Map<List<Object>, Member> readers = new HashMap<>();

  private Subject(String name, List<Object> state) {
    this.name = name;
    this.state = state;
  }

  /** Null if the target does not exist. */
  static Subject load(String name, Map<String, Object> settings) throws ReflectiveOperationException {
    Subject subject = new Subject(name, Json.list(settings.get("state")));
    String target = (String) settings.get("target");
    if (target == null) {
      subject.owners = Program.topLevel();
    } else if (!subject.locate(target.replace("::", "."))) {
      return null;
    }
    List<Object> listed = Json.list(settings.get("operations"));
    for (Class<?> owner : subject.owners) {
      subject.addMethods(owner, target == null, listed);
    }
    for (Object operation : listed) {
      subject.addListed((String) operation);
    }
    if (target != null && subject.receiver == null) {
      subject.addConstructors(subject.owners.get(0));
    }
    // Static initialisers run now, so that neither their output nor their failure is put down to a call.
    for (Map.Entry<String, Overloads> operation : subject.operations.entrySet()) {
      if (listed.isEmpty() || target != null || listed.contains(operation.getKey())) {
        operation.getValue().initialise();
      }
    }
    return subject;
  }

  private static Class<?> classNamed(String name) {
    List<Class<?>> found = Program.find(name);
    if (found.size() > 1) {
      throw new ProtocolError(name + " may be " + found.get(0).getName() + " or " + found.get(1).getName()
          + "; give its full name");
    }
    return found.isEmpty() ? null : found.get(0);
  }

  private boolean locate(String target) throws ReflectiveOperationException {
    Class<?> type = classNamed(target);
    int dot = target.lastIndexOf('.');
    Class<?> holder = type == null && dot > 0 ? classNamed(target.substring(0, dot)) : null;
    Field field = holder == null ? null : Members.field(holder, target.substring(dot + 1));
    receiver = field != null && Members.isStatic(field) ? field.get(null) : null;
    if (receiver != null) {
      type = Program.owns(receiver.getClass()) ? receiver.getClass() : field.getType();
    }
    owners = Collections.singletonList(type);
    return type != null;
  }

  private Overloads operation(String operation) {
    return operations.computeIfAbsent(operation, Overloads::new);
  }

  private void addMethods(Class<?> owner, boolean staticOnly, List<Object> listed) {
    List<Method> methods = Members.methods(owner);
    List<Method> own = new ArrayList<>(methods);
    own.removeIf(method -> method.getDeclaringClass() != owner && !Program.owns(method.getDeclaringClass())
        || isMachinery(method) || Modifier.isPrivate(method.getModifiers()));
    // A class that is used only in its package often calls nothing public.
    if (own.stream().anyMatch(method -> Modifier.isPublic(method.getModifiers()))) {
      own.removeIf(method -> !Modifier.isPublic(method.getModifiers()));
    }
    for (Method method : methods) {
      boolean offered = own.contains(method);
      if ((offered || listed.contains(method.getName())) && (Members.isStatic(method) || !staticOnly)) {
        operation(method.getName()).add(method, owner);
      }
    }
  }

  private static boolean isMachinery(Method method) {
    String name = method.getName();
    return "main".equals(name) || "hashCode".equals(name)
        || method.getDeclaringClass().isEnum() && ("values".equals(name) || "valueOf".equals(name));
  }

  /** A field, or a method of another class as `Class.method` or `Class.method(int,String)`. */
  private void addListed(String operation) {
    int dot = operation.lastIndexOf('.');
    Class<?> named = dot > 0 ? classNamed(operation.substring(0, dot)) : null;
    String member = operation.substring(dot + 1);
    if (named != null) {
      for (Method method : Members.methods(named)) {
        String types = Arrays.stream(method.getParameterTypes()).map(Class::getSimpleName)
            .collect(Collectors.joining(",", "(", ")"));
        if (member.equals(method.getName()) || member.equals(method.getName() + types)) {
          operation(operation).add(method, named);
          operation(operation).madeAnew = named;
        }
      }
    }
    for (Class<?> owner : named == null ? owners : Collections.singletonList(named)) {
      Field field = Members.field(owner, named == null ? operation : member);
      if (field != null && !operations.containsKey(operation)) {
        operation(operation).field = field;
      }
    }
  }

  private void addConstructors(Class<?> type) {
    boolean hasInstances = !Members.fields(type).isEmpty();
    for (Overloads operation : operations.values()) {
      hasInstances |= operation.needsObject();
    }
    if (!hasInstances || type.isEnum()) {
      return;
    }
    Identities.addSubject(type, name);
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (!Modifier.isAbstract(type.getModifiers()) && !Modifier.isPrivate(constructor.getModifiers())
          && !constructor.isSynthetic()) {
        operation("$new").add(constructor, type);
      }
    }
  }

  Map<String, Object> description() {
    Map<String, Object> offered = new LinkedHashMap<>();
    operations.forEach((operation, overloads) -> offered.put(operation, overloads.parameterNames()));
    return Json.members("kind", operations.containsKey("$new") ? "class" : "functions", "operations", offered);
  }

  Overloads find(String operation) {
    Overloads found = operations.get(operation);
    if (found == null) {
      throw new ProtocolError(name + " has no operation " + operation);
    }
    return found;
  }

  /** What a call without `on` is made on. Null for static methods. */
  Object receiver() {
    return receiver;
  }

  Map<String, Object> stateOf(Object object) {
    Map<String, Object> members = new TreeMap<>();
    for (Object member : state) {
      try {
        members.put((String) member, Encoder.encoded(probe(object, (String) member), null));
      } catch (ReflectiveOperationException error) {
        members.put((String) member, Encoder.opaque(Errors.raised(error).toString()));
      }
    }
    return members;
  }

  /** Reads a member of `object`, or a static one if that is null: a method, else a field, else a getter. */
  private Object probe(Object object, String member) throws ReflectiveOperationException {
    List<Class<?>> types = new ArrayList<>(owners);
    if (object != null && Program.owns(object.getClass())) {
      types.add(0, object.getClass());
    }
    for (Class<?> type : types) {
      Member reader = readers.computeIfAbsent(Arrays.asList(type, member), key -> reader(type, member));
      if (reader != null && (object != null || Members.isStatic(reader))) {
        return reader instanceof Field ? ((Field) reader).get(object) : ((Method) reader).invoke(object);
      }
    }
    throw new NoSuchFieldException(member);
  }

  private static Member reader(Class<?> type, String member) {
    for (Method method : Members.methods(type)) {
      if (method.getName().equals(member) && method.getParameterCount() == 0) {
        return Members.opened(method);
      }
    }
    Field field = Members.field(type, member);
    return field == null ? Members.getter(type, member) : field;
  }
}
