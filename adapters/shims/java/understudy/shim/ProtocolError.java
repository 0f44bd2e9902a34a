package understudy.shim;

/** A request that cannot be made into a call. The program did not raise it. */
final class ProtocolError extends RuntimeException {
  private static final long serialVersionUID = 1;

  ProtocolError(String message) {
    super(message, null, false, false);
  }
}
