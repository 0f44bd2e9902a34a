package understudy.shim;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Map;

/** Collects what the program prints on System.out and System.err. */
final class Printed {
  private static final ByteArrayOutputStream OUT = new ByteArrayOutputStream();
  private static final ByteArrayOutputStream ERR = new ByteArrayOutputStream();

  private Printed() { }

  static void capture() throws IOException {
    System.setOut(into(OUT));
    System.setErr(into(ERR));
  }

  static void discard() {
    OUT.reset();
    ERR.reset();
  }

  static void addTo(Map<String, Object> reply) {
    // The program may have put a buffer of its own in between.
    System.out.flush();
    System.err.flush();
    add(reply, "stdout", OUT);
    add(reply, "stderr", ERR);
  }

  private static void add(Map<String, Object> reply, String name, ByteArrayOutputStream printed) {
    if (printed.size() > 0) {
      byte[] bytes = printed.toByteArray();
      String text = Texts.fromUtf8(bytes);
      reply.put(name, text == null ? bytes : text);
    }
  }

  private static PrintStream into(ByteArrayOutputStream printed) throws IOException {
    return new PrintStream(printed, false, "UTF-8") {
      @Override
      public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int start, int size) {
        if (!Outcall.isInside()) {
          super.write(bytes, start, size);
        }
      }

      @Override
      public void close() {
        // Later calls print too.
      }
    };
  }
}
