package understudy.shim;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Edits a class file so that it calls the methods of Sources in place of the JDK's. No instruction moves, so offsets
 * and stack maps stay true. The format is that of chapter 4 of the JVM specification.
 */
final class Redirection {
  private static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;
  /** The size of a constant after its tag, by tag. */
  private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
  private static final int COUNT_AT = 8;
  private static final int MOST_CONSTANTS = 0xffff;
  private static final byte NEW = (byte) 0xbb;
  private static final byte DUP = 0x59;
  private static final byte INVOKESPECIAL = (byte) 0xb7;
  private static final byte INVOKESTATIC = (byte) 0xb8;
  private static final int CONSTRUCTION_SIZE = 7;
  private static final Set<String> OFFERED = new HashSet<>();

  static {
    for (Method method : Sources.class.getDeclaredMethods()) {
      MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
      OFFERED.add(method.getName().concat(type.toMethodDescriptorString()));
    }
  }

  private final ByteBuffer file;
  /** Where each constant's tag is; 0 for the slots that hold none. */
  private final int[] starts;
  private final ByteArrayOutputStream added = new ByteArrayOutputStream();
  private final DataOutputStream pool = new DataOutputStream(added);
  private int poolEnd = COUNT_AT + 2;
  private int count;

  private Redirection(byte[] code) {
    file = ByteBuffer.wrap(code.clone());
    count = file.getChar(COUNT_AT);
    starts = new int[count];
    int index = 1;
    while (index < count) {
      int tag = file.get(poolEnd);
      starts[index] = poolEnd;
      poolEnd += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(poolEnd + 1) : 0);
      index += tag == LONG || tag == DOUBLE ? 2 : 1;
    }
  }

  static byte[] applied(byte[] code) throws IOException {
    try {
      Redirection edit = new Redirection(code);
      for (int index = 1; index < edit.starts.length; index++) {
        if (edit.starts[index] != 0 && edit.file.get(edit.starts[index]) == METHOD) {
          edit.redirect(index);
        }
      }
      return edit.added.size() == 0 || edit.count > MOST_CONSTANTS ? code : edit.result();
    } catch (IndexOutOfBoundsException malformed) {
      // The JVM will say what is wrong with it.
      return code;
    }
  }

  private void redirect(int method) throws IOException {
    String owner = text(part(part(method, 0), 0));
    if (!owner.startsWith("java/") || owner.startsWith("java/sql/")) {
      return;
    }
    String name = text(part(part(method, 1), 0));
    String type = text(part(part(method, 1), 1));
    boolean constructs = "<init>".equals(name) && "()V".equals(type);
    name = (constructs ? "new" : name) + "Of" + owner.substring(owner.lastIndexOf('/') + 1);
    type = constructs ? "()L" + owner + ";" : type;
    if (!OFFERED.contains(name + type)) {
      return;
    }
    int sources = add(CLASS, add("understudy/shim/Sources"));
    int signature = add(NAME_AND_TYPE, add(name), add(type));
    if (constructs) {
      replaceConstructions(method, add(METHOD, sources, signature));
    } else {
      file.putChar(starts[method] + 1, (char) sources).putChar(starts[method] + 3, (char) signature);
    }
  }

  /** `new X()` is three instructions. A static call takes their place, and zeros, which do nothing, fill the rest. */
  private void replaceConstructions(int constructor, int factory) {
    for (int at = poolEnd; at + CONSTRUCTION_SIZE <= file.limit(); at++) {
      if (file.get(at) == NEW && file.getChar(at + 1) == part(constructor, 0) && file.get(at + 3) == DUP
          && file.get(at + 4) == INVOKESPECIAL && file.getChar(at + 5) == constructor) {
        Arrays.fill(file.array(), at, at + CONSTRUCTION_SIZE, (byte) 0);
        file.put(at, INVOKESTATIC).putChar(at + 1, (char) factory);
      }
    }
  }

  /** The first or second constant that a constant refers to. */
  private int part(int index, int which) {
    return file.getChar(starts[index] + 1 + 2 * which);
  }

  private String text(int index) {
    return new String(file.array(), starts[index] + 3, part(index, 0), StandardCharsets.ISO_8859_1);
  }

  private int add(String text) throws IOException {
    pool.writeByte(TEXT);
    pool.writeUTF(text);
    return count++;
  }

  private int add(int tag, int... parts) throws IOException {
    pool.writeByte(tag);
    for (int part : parts) {
      pool.writeShort(part);
    }
    return count++;
  }

  private byte[] result() {
    file.putChar(COUNT_AT, (char) count);
    return ByteBuffer.allocate(file.limit() + added.size()).put(file.array(), 0, poolEnd).put(added.toByteArray())
        .put(file.array(), poolEnd, file.limit() - poolEnd).array();
  }
}
