package understudy.shim;

import java.security.SecureRandom;
import java.util.Random;

/** Generators whose draws are reads. A draw u gives floor(u * n) for an integer below n, as in every other shim. */
final class Draws {
  private Draws() { }

  private static int between(int origin, int bound) {
    return (int) (origin + (long) (Reads.draw() * ((long) bound - origin)));
  }

  /** Once the program seeds it, it is an ordinary Random. */
  static final class Plain extends Random {
    private static final long serialVersionUID = 1;
    private boolean seeded;

    Plain() {
      // Random's constructor has called setSeed.
      seeded = false;
    }

    @Override
    public synchronized void setSeed(long seed) {
      super.setSeed(seed);
      seeded = true;
    }

    @Override
    protected int next(int bits) {
      return seeded ? super.next(bits) : (int) (long) Math.scalb(Reads.draw(), bits);
    }

    @Override
    public int nextInt(int bound) {
      return seeded || bound <= 0 ? super.nextInt(bound) : between(0, bound);
    }

    /** Java 17 added this to Random. Java 8 could not compile a call to it, so its stream of one stands in. */
    public int nextInt(int origin, int bound) {
      return seeded || bound <= origin ? ints(1, origin, bound).sum() : between(origin, bound);
    }

    @Override
    public double nextDouble() {
      return seeded ? super.nextDouble() : Reads.draw();
    }
  }

  static final class Secure extends SecureRandom {
    private static final long serialVersionUID = 1;

    @Override
    public void nextBytes(byte[] bytes) {
      Reads.fill(bytes);
    }

    @Override
    public int nextInt(int bound) {
      return bound <= 0 ? super.nextInt(bound) : between(0, bound);
    }

    @Override
    public double nextDouble() {
      return Reads.draw();
    }
  }
}
