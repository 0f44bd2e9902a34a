package understudy.shim;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A class file, as in chapter 4 of the JVM specification. It is edited in place, and can gain constants and methods.
 * Its texts are kept as they are stored, one char for each byte.
 */
final class ClassFile {
  static final int TEXT = 1;
  static final int CLASS = 7;
  static final int METHOD = 10;
  static final int INTERFACE_METHOD = 11;
  static final int NAME_AND_TYPE = 12;
  static final int HANDLE = 15;
  static final int DYNAMIC = 18;
  static final int INVOKESPECIAL = 0xb7;
  static final int INVOKESTATIC = 0xb8;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  /** The size of a constant after its tag, by tag. */
  private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
  private static final int COUNT_AT = 8;
  private static final int MOST_CONSTANTS = 0xffff;

  final ByteBuffer file;
  final int poolEnd;
  /** Where each constant's tag is; 0 for the slots that hold none. */
  final int[] starts;
  /** Where each method starts. */
  final List<Integer> methods = new ArrayList<>();
  final int methodsEnd;
  private final int methodsAt;
  private final Bytes added = new Bytes();
  private int count;
  private List<byte[]> newMethods;

  /** Bytes in the order of a class file. */
  static final class Bytes extends ByteArrayOutputStream {
    Bytes ones(int... values) {
      for (int value : values) {
        write(value);
      }
      return this;
    }

    Bytes twos(int... values) {
      for (int value : values) {
        ones(value >> 8, value);
      }
      return this;
    }

    Bytes all(byte[] bytes) {
      write(bytes, 0, bytes.length);
      return this;
    }

    /** Their number in four bytes, and then themselves. */
    Bytes counted(Bytes bytes) {
      return twos(bytes.size() >> 16, bytes.size()).all(bytes.toByteArray());
    }
  }

  ClassFile(byte[] code) {
    file = ByteBuffer.wrap(code.clone());
    count = file.getChar(COUNT_AT);
    starts = new int[count];
    int at = COUNT_AT + 2;
    int index = 1;
    while (index < count) {
      int tag = file.get(at);
      starts[index] = at;
      at += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(at + 1) : 0);
      index += tag == LONG || tag == DOUBLE ? 2 : 1;
    }
    poolEnd = at;
    methodsAt = members(poolEnd + 8 + 2 * file.getChar(poolEnd + 6), new ArrayList<>());
    methodsEnd = members(methodsAt, methods);
  }

  /** Lists the fields or methods whose count is at `start`, and gives their end. */
  private int members(int start, List<Integer> found) {
    int at = start + 2;
    for (int left = file.getChar(start); left > 0; left--) {
      found.add(at);
      at = endOfMember(at);
    }
    return at;
  }

  int endOfMember(int member) {
    int at = member + 8;
    for (int left = file.getChar(member + 6); left > 0; left--) {
      at = endOfAttribute(at);
    }
    return at;
  }

  int endOfAttribute(int attribute) {
    return attribute + 6 + file.getInt(attribute + 2);
  }

  /** Where the one of that name starts among those whose count is at `start`, or 0. */
  int attribute(int start, String name) {
    int at = start + 2;
    for (int left = file.getChar(start); left > 0; left--) {
      if (name.equals(text(file.getChar(at)))) {
        return at;
      }
      at = endOfAttribute(at);
    }
    return 0;
  }

  byte[] between(int start, int end) {
    byte[] bytes = new byte[end - start];
    System.arraycopy(file.array(), start, bytes, 0, bytes.length);
    return bytes;
  }

  /** The constant of the class itself. */
  int self() {
    return file.getChar(poolEnd + 2);
  }

  /** Its superclass and interfaces. */
  List<String> parents() {
    List<String> names = new ArrayList<>();
    for (int i = 0; i <= file.getChar(poolEnd + 6); i++) {
      int parent = file.getChar(poolEnd + (i == 0 ? 4 : 6 + 2 * i));
      if (parent != 0) {
        names.add(className(parent));
      }
    }
    return names;
  }

  int tag(int index) {
    return starts[index] == 0 ? 0 : file.get(starts[index]);
  }

  /** The first or second constant that a constant refers to. */
  int part(int index, int which) {
    return file.getChar(starts[index] + 1 + 2 * which);
  }

  String text(int index) {
    return new String(file.array(), starts[index] + 3, part(index, 0), StandardCharsets.ISO_8859_1);
  }

  String className(int index) {
    return text(part(index, 0));
  }

  /** Of a constant that refers to a method. */
  String nameOf(int method) {
    return text(part(part(method, 1), 0));
  }

  String typeOf(int method) {
    return text(part(part(method, 1), 1));
  }

  /** A text as the program spells it, with dots in a class's name. */
  static String spelt(String stored) {
    return new String(stored.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8).replace('/', '.');
  }

  int add(String text) {
    added.ones(TEXT).twos(text.length()).all(text.getBytes(StandardCharsets.ISO_8859_1));
    return count++;
  }

  int add(int tag, int... parts) {
    added.ones(tag).twos(parts);
    return count++;
  }

  int addSignature(String name, String type) {
    return add(NAME_AND_TYPE, add(name), add(type));
  }

  int addMethod(String owner, String name, String type) {
    return add(METHOD, add(CLASS, add(owner)), addSignature(name, type));
  }

  /** These take the place of all that it had. */
  void setMethods(List<byte[]> all) {
    newMethods = all;
  }

  byte[] result() {
    if (count > MOST_CONSTANTS) {
      throw new ClassFormatError(spelt(className(self())) + " has too many constants to be observed");
    }
    Bytes out = new Bytes().all(between(0, COUNT_AT)).twos(count).all(between(COUNT_AT + 2, poolEnd));
    out.all(added.toByteArray()).all(between(poolEnd, newMethods == null ? methodsEnd : methodsAt));
    if (newMethods != null) {
      out.twos(newMethods.size());
      newMethods.forEach(out::all);
    }
    return out.all(between(methodsEnd, file.limit())).toByteArray();
  }
}
