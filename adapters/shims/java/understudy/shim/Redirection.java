package understudy.shim;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Edits a class file so that it calls the methods of Sources in place of the JDK's. No instruction moves, so offsets
 * and stack maps stay true.
 */
final class Redirection {
  private static final String SOURCES = "understudy/shim/Sources";
  private static final byte NEW = (byte) 0xbb;
  private static final byte DUP = 0x59;
  private static final int CONSTRUCTION_SIZE = 7;
  private static final Set<String> OFFERED = new HashSet<>();

  static {
    for (Method method : Sources.class.getDeclaredMethods()) {
      MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
      OFFERED.add(method.getName().concat(type.toMethodDescriptorString()));
    }
  }

  private Redirection() { }

  static byte[] applied(byte[] code) {
    ClassFile edit = new ClassFile(code);
    for (int index = 1; index < edit.starts.length; index++) {
      if (edit.tag(index) == ClassFile.METHOD) {
        redirect(edit, index);
      }
    }
    return edit.result();
  }

  private static void redirect(ClassFile edit, int method) {
    String owner = edit.className(edit.part(method, 0));
    if (!owner.startsWith("java/") || owner.startsWith("java/sql/")) {
      return;
    }
    String name = edit.nameOf(method);
    String type = edit.typeOf(method);
    boolean constructs = "<init>".equals(name) && "()V".equals(type);
    name = (constructs ? "new" : name) + "Of" + owner.substring(owner.lastIndexOf('/') + 1);
    type = constructs ? "()L" + owner + ";" : type;
    String onReceiver = "(L" + owner + ";" + type.substring(1);
    if (OFFERED.contains(name + onReceiver)) {
      replaceCalls(edit, method, edit.addMethod(SOURCES, name, onReceiver));
    }
    if (!OFFERED.contains(name + type)) {
      return;
    }
    if (constructs) {
      replaceConstructions(edit, method, edit.addMethod(SOURCES, name, type));
    } else {
      edit.file.putChar(edit.starts[method] + 1, (char) edit.add(ClassFile.CLASS, edit.add(SOURCES)))
          .putChar(edit.starts[method] + 3, (char) edit.addSignature(name, type));
    }
  }

  private static void replaceCalls(ClassFile edit, int method, int standIn) {
    for (int at : Bytecode.callsIn(edit)) {
      if (edit.file.getChar(at + 1) == method) {
        edit.file.put(at, (byte) ClassFile.INVOKESTATIC).putChar(at + 1, (char) standIn);
      }
    }
  }

  /** `new X()` is three instructions. A static call takes their place, and zeros, which do nothing, fill the rest. */
  private static void replaceConstructions(ClassFile edit, int constructor, int factory) {
    ByteBuffer file = edit.file;
    for (int at = edit.poolEnd; at + CONSTRUCTION_SIZE <= file.limit(); at++) {
      if (file.get(at) == NEW && file.getChar(at + 1) == edit.part(constructor, 0) && file.get(at + 3) == DUP
          && file.get(at + 4) == (byte) ClassFile.INVOKESPECIAL && file.getChar(at + 5) == constructor) {
        Arrays.fill(file.array(), at, at + CONSTRUCTION_SIZE, (byte) 0);
        file.put(at, (byte) ClassFile.INVOKESTATIC).putChar(at + 1, (char) factory);
      }
    }
  }
}
