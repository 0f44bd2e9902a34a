package understudy.shim;

import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Edits a class file so that whatever may be an external's operation goes through Outcall. It edits both the calls,
 * as the JDK's classes, lambdas and proxies never pass here, and the bodies, as reflection makes no such call.
 */
final class Interception {
  private static final int BRIDGE = 0x40;
  private static final int ADDED = Modifier.PRIVATE | Modifier.STATIC | 0x1000;
  private static final int JAVA_8 = 52;
  /** The instruction that each kind of method handle stands for, from kind 5. */
  private static final int[] BY_KIND =
      {Bytecode.INVOKEVIRTUAL, ClassFile.INVOKESTATIC, ClassFile.INVOKESPECIAL, 0, Bytecode.INVOKEINTERFACE};
  private static final int FIRST_KIND = 5;

  private final ClassFile edit;
  private final ByteBuffer file;
  private final String self;
  private final boolean isInterface;
  private final List<byte[]> methods = new ArrayList<>();
  /** The constant of the method that stands for a call, by the call's constant and opcode. */
  private final Map<Integer, Integer> bridges = new HashMap<>();

  private Interception(byte[] code) {
    edit = new ClassFile(code);
    file = edit.file;
    self = edit.className(edit.self());
    isInterface = Modifier.isInterface(file.getChar(edit.poolEnd));
  }

  static byte[] applied(byte[] code, boolean own) {
    Interception work = new Interception(code);
    // An older interface can have no static method.
    if (work.isInterface && work.file.getChar(6) < JAVA_8) {
      return code;
    }
    if (own) {
      work.findRelays();
    }
    Bytecode.callsIn(work.edit).forEach(work::divertCall);
    work.divertHandles();
    work.edit.methods.forEach(work::divertBody);
    work.edit.setMethods(work.methods);
    return work.edit.result();
  }

  private String ownerOf(int method) {
    return edit.className(edit.part(method, 0));
  }

  private List<External> externalsOf(int constant) {
    boolean isMethod = edit.tag(constant) == ClassFile.METHOD || edit.tag(constant) == ClassFile.INTERFACE_METHOD;
    return isMethod ? External.reachedBy(ownerOf(constant), edit.nameOf(constant)) : new ArrayList<>();
  }

  private void findRelays() {
    for (int index = 1; index < edit.starts.length; index++) {
      for (External external : externalsOf(index)) {
        if (!self.equals(ownerOf(index)) && overrides(edit.nameOf(index))) {
          external.addRelay(ClassFile.spelt(self));
        }
      }
    }
  }

  private boolean overrides(String name) {
    return edit.methods.stream().anyMatch(method -> name.equals(edit.text(file.getChar(method + 2))));
  }

  private void divertCall(int at) {
    int opcode = file.get(at) & 0xff;
    int bridge = bridge(opcode, file.getChar(at + 1));
    if (bridge != 0) {
      file.put(at, (byte) ClassFile.INVOKESTATIC).putChar(at + 1, (char) bridge);
    }
    if (bridge != 0 && opcode == Bytecode.INVOKEINTERFACE) {
      // It is two bytes longer, and zeros do nothing.
      file.putChar(at + 3, (char) 0);
    }
  }

  /** Those of method references, such as `mailer::send`. */
  private void divertHandles() {
    for (int handle = 1; handle < edit.starts.length; handle++) {
      int at = edit.starts[handle];
      int kind = edit.tag(handle) == ClassFile.HANDLE ? file.get(at + 1) - FIRST_KIND : -1;
      int bridge = kind < 0 || BY_KIND[kind] == 0 ? 0 : bridge(BY_KIND[kind], file.getChar(at + 2));
      if (bridge != 0) {
        if (BY_KIND[kind] != ClassFile.INVOKESTATIC) {
          captureAs(receiverOf(BY_KIND[kind], file.getChar(at + 2)), handle);
        }
        file.put(at + 1, (byte) (FIRST_KIND + 1)).putChar(at + 2, (char) bridge);
      }
    }
  }

  /** A reference may capture a subclass as its receiver, but not as the argument of a static method. */
  private void captureAs(String receiver, int handle) {
    int table = edit.attribute(edit.methodsEnd, "BootstrapMethods");
    for (int index = 1; index < edit.starts.length; index++) {
      if (edit.tag(index) != ClassFile.DYNAMIC) {
        continue;
      }
      int entry = table + 8;
      for (int left = edit.part(index, 0); left > 0; left--) {
        entry += 4 + 2 * file.getChar(entry + 2);
      }
      if (file.getChar(entry + 2) > 1 && file.getChar(entry + 6) == handle && edit.typeOf(index).startsWith("(L")) {
        String type = "(" + receiver + edit.typeOf(index).substring(edit.typeOf(index).indexOf(';') + 1);
        file.putChar(edit.starts[index] + 3, (char) edit.addSignature(edit.nameOf(index), type));
      }
    }
  }

  private String receiverOf(int opcode, int method) {
    return opcode == ClassFile.INVOKESTATIC ? ""
        : "L" + (opcode == ClassFile.INVOKESPECIAL ? self : ownerOf(method)) + ";";
  }

  /** 0 if the call is to no external. */
  private int bridge(int opcode, int method) {
    return bridges.computeIfAbsent(method << 8 | opcode, key -> {
      List<External> externals = externalsOf(method);
      if (externals.isEmpty()) {
        return 0;
      }
      String type = "(" + receiverOf(opcode, method) + edit.typeOf(method).substring(1);
      boolean virtual = opcode == Bytecode.INVOKEVIRTUAL || opcode == Bytecode.INVOKEINTERFACE;
      Outcall site = new Outcall(externals, ownerOf(method), edit.nameOf(method), type,
          opcode == ClassFile.INVOKESTATIC, virtual);
      String name = site.realName() + "$bridge";
      addMethod(site.realName(), type, new Bytecode(edit, type).calling(opcode, method));
      addMethod(name, type, new Bytecode(edit, type).reporting(site.number));
      return edit.add(isInterface ? ClassFile.INTERFACE_METHOD : ClassFile.METHOD, edit.self(),
          edit.addSignature(name, type));
    });
  }

  /** The body moves to a static method, whose first variable is the receiver just as before. */
  private void divertBody(int method) {
    int flags = file.getChar(method);
    int code = edit.attribute(method + 6, "Code");
    String name = edit.text(file.getChar(method + 2));
    List<External> externals = External.reachedBy(self, name);
    externals.removeIf(external -> external.isRelay(ClassFile.spelt(self)));
    if (code == 0 || (flags & BRIDGE) != 0 || externals.isEmpty()) {
      methods.add(edit.between(method, edit.endOfMember(method)));
      return;
    }
    String receiver = Modifier.isStatic(flags) ? "" : "L" + self + ";";
    String type = "(" + receiver + edit.text(file.getChar(method + 4)).substring(1);
    Outcall site = new Outcall(externals, self, name, type, Modifier.isStatic(flags), false);
    addMethod(site.realName(), type, edit.between(code, edit.endOfAttribute(code)));
    methods.add(new ClassFile.Bytes().all(edit.between(method, code))
        .all(new Bytecode(edit, type).reporting(site.number))
        .all(edit.between(edit.endOfAttribute(code), edit.endOfMember(method))).toByteArray());
  }

  private void addMethod(String name, String type, byte[] code) {
    methods.add(new ClassFile.Bytes().twos(ADDED, edit.add(name), edit.add(type), 1).all(code).toByteArray());
  }
}
