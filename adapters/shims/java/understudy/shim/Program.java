package understudy.shim;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The classes of what was required, and those beside them on the class path. */
final class Program {
  static final ClassLoader LOADER = new Loader();
  private static final String SUFFIX = ".class";
  /** The required top-level classes, each with the file that it is from, if any. */
  private static final Map<String, Object> REQUIRED = new LinkedHashMap<>();
  private static final Map<String, List<Class<?>>> FOUND = new HashMap<>();
  private static Map<String, File> classPath;

  private Program() { }

  static void open(Map<String, Object> layout) {
    Thread.currentThread().setContextClassLoader(LOADER);
    REQUIRED.putAll(Json.record(layout.get("classes")));
    Object jar = layout.get("jar");
    if (jar != null) {
      for (String name : classesIn(new File((String) jar))) {
        if (name.indexOf('$') < 0) {
          REQUIRED.put(name, jar);
        }
      }
    }
  }

  static List<Object> files() {
    List<Object> files = new ArrayList<>(new LinkedHashSet<>(REQUIRED.values()));
    files.remove(null);
    return files;
  }

  static Map<String, Object> names() {
    Map<String, Object> names = new LinkedHashMap<>();
    for (String name : REQUIRED.keySet()) {
      names.put(simpleName(name), "class");
    }
    return names;
  }

  static Set<String> classNames() {
    return classPath().keySet();
  }

  static boolean requires(String name) {
    return REQUIRED.containsKey(outermost(name));
  }

  /** The required classes that are public, or all of them if none is. */
  static List<Class<?>> topLevel() throws ClassNotFoundException {
    List<Class<?>> all = new ArrayList<>();
    for (Map.Entry<String, Object> required : REQUIRED.entrySet()) {
      Class<?> type = load(required.getKey());
      if (type != null) {
        all.add(type);
      } else if (required.getValue() == null) {
        throw new ClassNotFoundException(required.getKey());
      }
    }
    List<Class<?>> open = new ArrayList<>(all);
    open.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
    return open.isEmpty() ? all : open;
  }

  /** The classes that a name, with or without its package and outer classes, may mean. Required ones hide others. */
  static synchronized List<Class<?>> find(String name) {
    return FOUND.computeIfAbsent(name, key -> {
      Class<?> exact = load(name);
      List<Class<?>> found = exact == null ? among(REQUIRED.keySet(), name) : Collections.singletonList(exact);
      if (!found.isEmpty()) {
        return found;
      }
      List<Class<?>> others = among(classPath().keySet(), name);
      List<Class<?>> nested = new ArrayList<>(others);
      nested.removeIf(type -> !requires(type.getName()));
      return nested.isEmpty() ? others : nested;
    });
  }

  /** Null if there is none. */
  static Class<?> load(String name) {
    try {
      return Class.forName(name, false, LOADER);
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }

  /** Whether it is from the class path, and not from the JDK. */
  static boolean owns(Class<?> type) {
    return type.getClassLoader() == LOADER;
  }

  /** The file and line of the innermost required class that the error passed, or null. */
  static List<Object> placeOf(Throwable error) {
    for (StackTraceElement frame : error.getStackTrace()) {
      String file = (String) REQUIRED.get(outermost(frame.getClassName()));
      if (file != null && frame.getLineNumber() > 0) {
        return Arrays.asList(file.endsWith(".java") ? file : frame.getFileName(), frame.getLineNumber());
      }
    }
    return null;
  }

  private static String outermost(String name) {
    int nested = name.indexOf('$');
    return nested < 0 ? name : name.substring(0, nested);
  }

  private static String simpleName(String name) {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  private static List<Class<?>> among(Iterable<String> names, String wanted) {
    List<Class<?>> found = new ArrayList<>();
    for (String name : names) {
      boolean matches = ".".concat(name).replace('$', '.').endsWith(".".concat(wanted));
      Class<?> type = matches && Loader.codeOf(name) != null ? load(name) : null;
      if (type != null) {
        found.add(type);
      }
    }
    return found;
  }

  private static Map<String, File> classPath() {
    if (classPath == null) {
      classPath = new LinkedHashMap<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
        File file = new File(entry);
        classesIn(file).forEach(name -> classPath.putIfAbsent(name, file));
      }
      classPath.keySet().removeIf(name -> name.startsWith("understudy.shim."));
    }
    return classPath;
  }

  private static List<String> classesIn(File entry) {
    List<String> names = new ArrayList<>();
    try {
      if (entry.isDirectory()) {
        try (Stream<Path> files = Files.walk(entry.toPath())) {
          files.forEach(file -> names.add(entry.toPath().relativize(file).toString()));
        }
      } else {
        try (ZipFile jar = new ZipFile(entry)) {
          jar.stream().forEach(file -> names.add(file.getName()));
        }
      }
    } catch (IOException error) {
      throw new ProtocolError(entry + ": " + error.getMessage());
    }
    // module-info, package-info and META-INF hold no class of the program, and no class has a dot in its path.
    names.removeIf(name -> !name.endsWith(SUFFIX) || name.contains("-") || name.indexOf('.') != name.lastIndexOf('.'));
    names.replaceAll(name -> name.substring(0, name.length() - SUFFIX.length()).replace('/', '.'));
    Collections.sort(names);
    return names;
  }
}
