import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Speaks understudy's protocol: one JSON request a line on stdin, and one reply a line on stdout. */
public final class Server {
  /** One call of an operation. */
  static final class Call {
    List<?> args = List.of();
    /** What the subject's $new returned, in a call on an object. */
    Object self;
    /** The whole request, with any "answers" and "reads". */
    Map<?, ?> request;
    /** For "changed", "calls" and "stdout", where the legacy had such effects. */
    final Map<String, Object> reply = new HashMap<>();
  }

  /** An error under the name that the legacy gave it. Any other goes by the simple name of its class. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;
    final String type;

    Failure(String type, String message) {
      super(message);
      this.type = type;
    }
  }

  interface Operation {
    Object run(Call call) throws Exception;
  }

  private final Map<List<?>, Operation> operations = new HashMap<>();
  private final Map<String, Map<String, Map<String, List<String>>>> subjects = new HashMap<>();
  private final Map<Object, Object> objects = new HashMap<>();

  void add(String subject, String name, List<String> parameters, Operation operation) {
    operations.put(List.of(subject, name), operation);
    subjects.putIfAbsent(subject, Map.of("operations", new HashMap<>()));
    subjects.get(subject).get("operations").put(name, parameters);
  }

  private Operation find(Call call, Object name) {
    return operations.get(Arrays.asList(call.request.get("subject"), name));
  }

  private Object dispatch(Call call) throws Exception {
    Object name = call.request.get("op");
    if (name.equals("$hello")) {
      return Map.of("protocol", 1, "language", "java", "keywords", false, "subjects", subjects);
    }
    if (name.equals("$drop")) {
      objects.remove(call.request.get("on"));
      return null;
    }
    if (find(call, name) == null) {
      throw new Failure("BadCall", "the server has no operation " + name);
    }
    Object result = find(call, name).run(call);
    if (!name.equals("$new")) {
      return result;
    }
    objects.put(call.request.get("on"), result);
    return null;
  }

  private Object answer(Map<?, ?> request) {
    Call call = new Call();
    call.request = request;
    call.args = (List<?>) request.get("args");
    call.self = objects.get(request.get("on"));
    call.reply.put("id", request.get("id"));
    try {
      call.reply.put("return", dispatch(call));
    } catch (Exception | StackOverflowError error) {
      call.reply.put("error", described(error));
    }
    call.self = objects.get(request.get("on"));
    if (find(call, "$state") != null && (call.self != null || find(call, "$new") == null)) {
      try {
        call.reply.put("state", find(call, "$state").run(call));
      } catch (Exception error) {
        call.reply.put("state", Map.of("$opaque", error.toString()));
      }
    }
    return call.reply;
  }

  private static Object described(Throwable error) {
    String type = error instanceof Failure ? ((Failure) error).type : error.getClass().getSimpleName();
    return Map.of("type", type, "message", error.getMessage() == null ? "" : error.getMessage());
  }

  /** Serves until the input ends. */
  public static void main(String[] arguments) throws IOException {
    PrintStream replies = System.out;
    System.setOut(System.err); // so that printing cannot corrupt the protocol
    Server server = new Server();
    Operations.addTo(server);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      replies.println(Json.write(server.answer((Map<?, ?>) new Json(line).read())));
      replies.flush();
    }
  }
}
