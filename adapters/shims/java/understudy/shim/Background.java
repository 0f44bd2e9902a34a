package understudy.shim;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** Waits for the threads that a call left working, so that their calls to externals and callbacks count for it. */
final class Background {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);
  private static final long PAUSE = TimeUnit.MICROSECONDS.toNanos(50);
  private static final File TASKS = new File("/proc/self/task");
  /** The status of a task that can run, and is neither a compiler nor a collector. */
  private static final Pattern AWAKE = Pattern.compile("^\\d+ \\((?!C[12] Compiler|GC Thread|G1 ).*\\) [RD] ");
  private static final ThreadGroup GROUP = Thread.currentThread().getThreadGroup();
  /** Threads and the system's tasks: the JVM's own, and those that once took too long. */
  private static final Set<Object> IGNORED = new HashSet<>();

  private Background() { }

  /** Call this before the program loads. */
  static void watch() {
    IGNORED.add(Thread.currentThread());
    IGNORED.addAll(tasks());
  }

  /** One thread may wake another that was looked at before it, so all must be seen idle twice. */
  static void await() {
    long start = System.nanoTime();
    int quiet = 0;
    while (quiet < 2 && GROUP.activeCount() > 1) {
      List<Object> busy = busy();
      quiet = busy.isEmpty() ? quiet + 1 : 0;
      if (System.nanoTime() - start > PATIENCE) {
        IGNORED.addAll(busy);
        return;
      }
      LockSupport.parkNanos(busy.isEmpty() ? 0 : PAUSE);
    }
  }

  /** A worker that was just woken still looks idle to Java, but not to the system. */
  private static List<Object> busy() {
    List<Object> busy = new ArrayList<>();
    tasks().stream().filter(task -> !IGNORED.contains(task) && isAwake(task)).forEach(busy::add);
    Thread[] threads = new Thread[2 * GROUP.activeCount() + 2];
    Arrays.stream(threads, 0, GROUP.enumerate(threads)).filter(thread -> !IGNORED.contains(thread) && isBusy(thread))
        .forEach(busy::add);
    return busy;
  }

  private static List<String> tasks() {
    String[] names = TASKS.list();
    return names == null ? new ArrayList<>() : Arrays.asList(names);
  }

  private static boolean isAwake(String task) {
    try {
      byte[] status = Files.readAllBytes(TASKS.toPath().resolve(task).resolve("stat"));
      return AWAKE.matcher(new String(status, StandardCharsets.ISO_8859_1)).find();
    } catch (IOException ended) {
      return false;
    }
  }

  /** An idle worker is parked, or waits for a signal; a thread that sleeps has more to do. */
  private static boolean isBusy(Thread thread) {
    Thread.State state = thread.getState();
    if (state != Thread.State.TIMED_WAITING) {
      return state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED;
    }
    StackTraceElement[] stack = thread.getStackTrace();
    return stack.length > 0 && !stack[0].getMethodName().matches("park|wait0?");
  }
}
