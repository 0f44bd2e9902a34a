package understudy.shim;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Loads the program's classes from the class path, with their reads redirected and their externals intercepted. */
final class Loader extends URLClassLoader {
  /** These read the clock as often as log levels have it, and would use up the answers. */
  private static final String[] BYSTANDERS = {"org.apache.log4j.", "org.apache.logging.", "ch.qos.", "org.slf4j."};

  private final Set<String> packages = new HashSet<>(Collections.singleton(""));

  Loader() {
    super(new URL[0], getSystemClassLoader().getParent());
    try {
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
        addURL(new File(entry).toURI().toURL());
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String path = name.replace('.', '/').concat(".class");
    URL file = name.startsWith("understudy.shim.") ? null : findResource(path);
    if (file == null) {
      // Besides the shim, that loader has a few modules of the JDK.
      return getSystemClassLoader().loadClass(name);
    }
    try {
      URLConnection connection = file.openConnection();
      byte[] code = edited(name, contentOf(connection), !(connection instanceof JarURLConnection));
      String owner = name.substring(0, Math.max(name.lastIndexOf('.'), 0));
      boolean opensPackage = packages.add(owner);
      URL origin;
      if (connection instanceof JarURLConnection) {
        JarURLConnection jar = (JarURLConnection) connection;
        origin = jar.getJarFileURL();
        if (opensPackage && jar.getManifest() != null) {
          definePackage(owner, jar.getManifest(), origin);
        }
      } else {
        origin = Stream.of(getURLs()).filter(entry -> file.getPath().startsWith(entry.getPath())).findFirst()
            .orElse(file);
      }
      return defineClass(name, code, 0, code.length, new CodeSource(origin, (CodeSigner[]) null));
    } catch (IOException error) {
      throw new ClassNotFoundException(name, error);
    }
  }

  private static byte[] edited(String name, byte[] given, boolean loose) {
    try {
      byte[] code = External.ALL.isEmpty() ? given : Interception.applied(given, loose || Program.requires(name));
      return Arrays.stream(BYSTANDERS).anyMatch(name::startsWith) ? code : Redirection.applied(code);
    } catch (IndexOutOfBoundsException malformed) {
      throw new ClassFormatError(name + " is damaged");
    }
  }

  /** The class file of a class of the program or the JDK, or null. */
  static ClassFile codeOf(String name) {
    URL file = Program.LOADER.getResource(name.replace('.', '/').concat(".class"));
    try {
      ClassFile found = file == null ? null : new ClassFile(contentOf(file.openConnection()));
      // A build's output may lie in a folder below the sources, and so seem to be in another package.
      return found != null && name.equals(ClassFile.spelt(found.className(found.self()))) ? found : null;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private static byte[] contentOf(URLConnection connection) throws IOException {
    try (InputStream in = connection.getInputStream()) {
      ByteArrayOutputStream content = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        content.write(buffer, 0, count);
      }
      return content.toByteArray();
    }
  }
}
