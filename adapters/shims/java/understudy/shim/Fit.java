package understudy.shim;

import java.util.List;

/**
 * That a value can become a Java type, and at what cost: the less natural, the higher. It is made only once its
 * overload is chosen, as making it may run the program's constructors.
 */
final class Fit {
  final long cost;
  private final Maker maker;

  interface Maker {
    Object make() throws ReflectiveOperationException;
  }

  interface Assembler {
    Object assemble(Object[] parts) throws ReflectiveOperationException;
  }

  Fit(long cost, Maker maker) {
    this.cost = cost;
    this.maker = maker;
  }

  static Fit ready(long cost, Object made) {
    return new Fit(cost, () -> made);
  }

  /** Null if one of the parts is, as it does not fit. */
  static Fit of(long cost, List<Fit> parts, Assembler assembler) {
    long dearest = 0;
    for (Fit part : parts) {
      if (part == null) {
        return null;
      }
      dearest = Math.max(dearest, part.cost);
    }
    return new Fit(cost + dearest, () -> assembler.assemble(makeAll(parts)));
  }

  static Fit dearer(long extra, Fit fit) {
    return fit == null ? null : new Fit(fit.cost + extra, fit.maker);
  }

  static Object[] makeAll(List<Fit> parts) throws ReflectiveOperationException {
    Object[] made = new Object[parts.size()];
    for (int i = 0; i < made.length; i++) {
      made[i] = parts.get(i).make();
    }
    return made;
  }

  Object make() throws ReflectiveOperationException {
    return maker.make();
  }
}
