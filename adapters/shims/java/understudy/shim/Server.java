package understudy.shim;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Serves a Java program over the protocol. Its argument is the file in which adapters/java.cpp lists the classes. */
public final class Server {
  private final Map<String, Subject> subjects = new LinkedHashMap<>();
  private Map<String, Object> greeting;

  private Server() { }

  public static void main(String[] args) {
    PrintStream complaints = System.err;
    int status = 0;
    try {
      new Server().serve(readFile(System.getenv("UNDERSTUDY_SETUP")), readFile(args[0]));
    } catch (Throwable error) {
      error.printStackTrace(complaints);
      status = 1;
    }
    // The program's threads must not keep the process alive.
    Runtime.getRuntime().halt(status);
  }

  private static Map<String, Object> readFile(String path) throws IOException {
    return Json.record(Json.read(new String(Files.readAllBytes(Paths.get(path)), StandardCharsets.UTF_8)));
  }

  private void serve(Map<String, Object> setup, Map<String, Object> layout) throws IOException {
    Channel channel = new Channel();
    Printed.capture();
    try {
      if (Boolean.TRUE.equals(layout.get("locale"))) {
        Surroundings.applyLocale();
      }
      Program.open(layout);
      greeting = Json.members("return", load(setup));
    } catch (Throwable error) {
      greeting = Json.members("error", Errors.ofLoading(error));
    }
    for (String line = channel.receive(); line != null; line = channel.receive()) {
      Map<String, Object> request = Json.record(Json.read(line));
      Map<String, Object> reply = Json.members("id", request.get("id"));
      try {
        answer(request, reply);
      } catch (ProtocolError error) {
        reply = Json.members("id", request.get("id"), "error", Errors.encoded(error), "refused", true);
      }
      channel.send(Json.write(reply));
    }
  }

  private Map<String, Object> load(Map<String, Object> setup) throws ReflectiveOperationException {
    Outcall.live = Boolean.TRUE.equals(setup.get("live"));
    External.declare(Json.list(setup.get("externals")));
    Background.watch();
    if (Outcall.live) {
      External.ALL.forEach(External::check);
    }
    Map<String, Object> offered = new LinkedHashMap<>();
    for (Map.Entry<String, Object> entry : Json.record(setup.get("subjects")).entrySet()) {
      Subject subject = Subject.load(entry.getKey(), Json.record(entry.getValue()));
      subjects.put(entry.getKey(), subject);
      offered.put(entry.getKey(), subject == null ? null : subject.description());
    }
    return Json.members("protocol", 1, "language", "java", "runtime", System.getProperty("java.version"),
        "keywords", false, "observes", true, "names", Program.names(), "subjects", offered, "files", Program.files());
  }

  private void answer(Map<String, Object> request, Map<String, Object> reply) {
    Object op = request.get("op");
    Subject subject = subjects.get(request.get("subject"));
    if ("$hello".equals(op)) {
      reply.putAll(greeting);
    } else if ("$drop".equals(op)) {
      Identities.forget((Long) request.get("on"));
      reply.put("return", null);
    } else if ("$coverage".equals(op)) {
      throw new ProtocolError("coverage is not measured in Java");
    } else if (subject == null) {
      throw new ProtocolError("there is no subject " + request.get("subject"));
    } else {
      new Call(subject, request, reply).perform();
      if (request.containsKey("probe")) {
        reply.put("selves", selves(Json.list(request.get("probe"))));
      }
    }
  }

  private List<Object> selves(List<Object> numbers) {
    List<Object> selves = new ArrayList<>();
    for (Object number : numbers) {
      Object object = Identities.find((Long) number);
      Subject subject = object == null ? null : subjects.get(Identities.subjectOf(object.getClass()));
      if (subject != null) {
        selves.add(Json.members("id", number, "subject", subject.name, "self", subject.stateOf(object)));
      }
    }
    return selves;
  }
}
