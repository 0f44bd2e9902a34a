package understudy.shim;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** The server's side of the pipes, on descriptors 3 and 4, where neither the program nor the JVM prints. */
final class Channel {
  private static final int HOLD_MILLISECONDS = 25;
  private static final int BUFFER = 1 << 16;

  private final Writer replies;
  private final BufferedReader requests;

  Channel() throws IOException {
    replies = new BufferedWriter(
        new OutputStreamWriter(new FileOutputStream("/dev/fd/4", true), StandardCharsets.UTF_8), BUFFER);
    requests = new BufferedReader(new InputStreamReader(new FileInputStream("/dev/fd/3") {
      @Override
      public int read(byte[] bytes, int start, int length) throws IOException {
        replies.flush();
        return super.read(bytes, start, length);
      }
    }, StandardCharsets.UTF_8), BUFFER);
    // Outside the program's group, for whose threads Background waits.
    Thread flusher = new Thread(Thread.currentThread().getThreadGroup().getParent(), this::flushRegularly);
    flusher.setDaemon(true);
    flusher.start();
  }

  /** Null at the end. */
  String receive() throws IOException {
    return requests.readLine();
  }

  void send(String line) throws IOException {
    replies.write(line.concat("\n"));
  }

  /** A slow call must not hold back the replies before it. */
  private void flushRegularly() {
    try {
      while (true) {
        Thread.sleep(HOLD_MILLISECONDS);
        replies.flush();
      }
    } catch (IOException | InterruptedException ended) {
      Runtime.getRuntime().halt(1);
    }
  }
}
