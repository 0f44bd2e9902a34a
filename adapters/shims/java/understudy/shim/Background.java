package understudy.shim;

import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Waits for the work that a call left to other threads, so that their calls to externals count for it. */
final class Background {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);
  /** A worker that was just woken still looks idle, so it must be seen idle several times. */
  private static final int LOOKS = 3;
  private static final ThreadGroup GROUP = Thread.currentThread().getThreadGroup();
  private static final Set<Thread> ENDLESS = Collections.newSetFromMap(new WeakHashMap<>());

  private Background() { }

  static void await() {
    long start = System.nanoTime();
    int quiet = 0;
    while (quiet < LOOKS && GROUP.activeCount() > 1) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      Thread[] threads = new Thread[2 * GROUP.activeCount() + 2];
      Thread[] busy = Arrays.stream(threads, 0, GROUP.enumerate(threads)).filter(Background::isBusy)
          .toArray(Thread[]::new);
      quiet = busy.length == 0 ? quiet + 1 : 0;
      if (System.nanoTime() - start > PATIENCE) {
        Collections.addAll(ENDLESS, busy);
        return;
      }
    }
  }

  /** An idle worker is parked, or waits for a signal; a thread that sleeps has more to do. */
  private static boolean isBusy(Thread thread) {
    if (thread == Thread.currentThread() || ENDLESS.contains(thread) || thread.getState() == Thread.State.WAITING) {
      return false;
    }
    StackTraceElement[] stack = thread.getStackTrace();
    return stack.length == 0 ? thread.isAlive() : !stack[0].getMethodName().matches("park|wait0?");
  }
}
