package understudy.shim;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Steps through a method's instructions, and writes methods that have no branch and so need no stack map. */
final class Bytecode {
  static final int INVOKEVIRTUAL = 0xb6;
  static final int INVOKEINTERFACE = 0xb9;
  private static final int ILOAD = 0x15;
  private static final int IRETURN = 0xac;
  private static final int SIPUSH = 0x11;
  private static final int AASTORE = 0x53;
  private static final int DUP = 0x59;
  private static final int IINC = 0x84;
  private static final int TABLESWITCH = 0xaa;
  private static final int LOOKUPSWITCH = 0xab;
  private static final int ANEWARRAY = 0xbd;
  private static final int CHECKCAST = 0xc0;
  private static final int WIDE = 0xc4;
  /** The size of each instruction, sixteen opcodes to a group; 0 where it varies. */
  private static final String SIZES = "1111111111111111" + "2323322222111111" + "1111111111111111" + "1111112222211111"
      + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111311111111111"
      + "1111111113333333" + "3333333332001111" + "1133333335532311" + "3311043355";
  private static final Pattern TYPE = Pattern.compile("\\[*(L[^;]+;|[A-Z])");
  private static final String PRIMITIVES = "ZBCSIJFD";
  private static final String[] NAMES = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};
  private static final String[] BOXES = {"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"};

  private final ClassFile edit;
  private final List<String> parameters = new ArrayList<>();
  private final String result;
  private final ClassFile.Bytes code = new ClassFile.Bytes();
  private int slots;

  /** `type` is a descriptor, in which any receiver is the first parameter. */
  Bytecode(ClassFile edit, String type) {
    this.edit = edit;
    for (Matcher part = TYPE.matcher(type); part.find();) {
      parameters.add(part.group());
    }
    result = parameters.remove(parameters.size() - 1);
  }

  /** Where the class's instructions that call a method are. */
  static List<Integer> callsIn(ClassFile edit) {
    List<Integer> calls = new ArrayList<>();
    for (int method : edit.methods) {
      int code = edit.attribute(method + 6, "Code");
      int start = code + 14;
      for (int at = start; code != 0 && at < start + edit.file.getInt(code + 10); at = next(edit.file, start, at)) {
        int opcode = edit.file.get(at) & 0xff;
        if (opcode >= INVOKEVIRTUAL && opcode <= INVOKEINTERFACE) {
          calls.add(at);
        }
      }
    }
    return calls;
  }

  /** Where the instruction after the one at `at` is, in code that begins at `start`. */
  private static int next(ByteBuffer file, int start, int at) {
    int opcode = file.get(at) & 0xff;
    int table = start + (at - start + 4 & ~3);
    switch (opcode) {
      case TABLESWITCH:
        return table + 12 + 4 * (file.getInt(table + 8) - file.getInt(table + 4) + 1);
      case LOOKUPSWITCH:
        return table + 8 + 8 * file.getInt(table + 4);
      case WIDE:
        return at + (file.get(at + 1) == (byte) IINC ? 6 : 4);
      default:
        return at + SIZES.charAt(opcode) - '0';
    }
  }

  /** The Code attribute of a method that passes its arguments on to another. */
  byte[] calling(int opcode, int method) {
    parameters.forEach(this::load);
    code.ones(opcode).twos(method);
    if (opcode == INVOKEINTERFACE) {
      code.ones(slots, 0);
    }
    return finished();
  }

  /** That of one that hands them to Outcall. */
  byte[] reporting(int site) {
    String lookup = "Ljava/lang/invoke/MethodHandles$Lookup;";
    invoke(ClassFile.INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", "()" + lookup);
    code.ones(SIPUSH).twos(site).ones(SIPUSH).twos(parameters.size());
    withClass(ANEWARRAY, "java/lang/Object");
    for (int i = 0; i < parameters.size(); i++) {
      String type = parameters.get(i);
      code.ones(DUP, SIPUSH).twos(i);
      load(type);
      if (type.length() == 1) {
        invoke(ClassFile.INVOKESTATIC, box(type), "valueOf", "(" + type + ")L" + box(type) + ";");
      }
      code.ones(AASTORE);
    }
    invoke(ClassFile.INVOKESTATIC, "understudy/shim/Outcall", "make",
        "(" + lookup + "I[Ljava/lang/Object;)Ljava/lang/Object;");
    if (result.length() > 1) {
      withClass(CHECKCAST, result.startsWith("[") ? result : result.substring(1, result.length() - 1));
    } else if (!"V".equals(result)) {
      withClass(CHECKCAST, box(result));
      invoke(INVOKEVIRTUAL, box(result), NAMES[PRIMITIVES.indexOf(result)] + "Value", "()" + result);
    }
    return finished();
  }

  private static String box(String primitive) {
    return "java/lang/" + BOXES[PRIMITIVES.indexOf(primitive)];
  }

  /** How far a type's load and return instructions are from those of int. */
  private static int offset(String type) {
    return type.length() > 1 ? 4 : "JFD V".indexOf(type) + 1;
  }

  private void load(String type) {
    code.ones(ILOAD + offset(type), slots);
    slots += "J".equals(type) || "D".equals(type) ? 2 : 1;
  }

  private void invoke(int opcode, String owner, String name, String type) {
    code.ones(opcode).twos(edit.addMethod(owner, name, type));
  }

  private void withClass(int opcode, String name) {
    code.ones(opcode).twos(edit.add(ClassFile.CLASS, edit.add(name)));
  }

  private byte[] finished() {
    code.ones(IRETURN + offset(result));
    // The depth of the stack and the number of variables; then the code, with no handler and no attribute.
    ClassFile.Bytes body = new ClassFile.Bytes().twos(slots + 8, slots).counted(code).twos(0, 0);
    return new ClassFile.Bytes().twos(edit.add("Code")).counted(body).toByteArray();
  }
}
