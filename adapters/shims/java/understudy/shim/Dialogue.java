package understudy.shim;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A call's own calls to callbacks and externals, and their answers. */
final class Dialogue {
  private final Call call;
  private final List<Object> given;
  private final List<Object> calls = new ArrayList<>();
  private final List<Map<String, Object>> answers = new ArrayList<>();
  private final Map<String, Object> parameters = new LinkedHashMap<>();
  /** What real externals have promised, by the answer's place. */
  private final Map<Integer, Future<?>> promised = new LinkedHashMap<>();

  interface Real {
    Object run() throws Throwable;
  }

  Dialogue(Call call, List<Object> given) {
    this.call = call;
    this.given = given;
  }

  /** Notes the names of an external's parameters, if its class file has them. */
  synchronized void name(String to, Parameter[] declared) {
    if (declared.length > 0 && declared[0].isNamePresent()) {
      List<Object> names = new ArrayList<>();
      Arrays.stream(declared).forEach(parameter -> names.add(parameter.getName()));
      names.add("/");
      parameters.put(to, names);
    }
  }

  /** Notes a call, and returns or throws the next answer for it. `errors` are the types that it declares. */
  Object ask(Object to, Object[] args, Shape result, Class<?>... errors) throws Throwable {
    Map<String, Object> answer = nextAnswer(to, args);
    Changes.apply(Json.record(answer.get("changed")), args);
    Throwable error = answer.containsKey("error") ? Errors.rebuilt(Json.record(answer.get("error")), errors) : null;
    if (result.raw != Object.class && result.raw.isAssignableFrom(CompletableFuture.class)) {
      CompletableFuture<Object> future = new CompletableFuture<>();
      if (error == null) {
        future.complete(returned(to, answer, result.argument(result.raw, 0)));
      } else {
        future.completeExceptionally(error);
      }
      return future;
    }
    if (error != null) {
      throw error;
    }
    return returned(to, answer, result);
  }

  /** Notes a call, makes it, and notes what it answered. */
  Object forward(String to, Object[] args, Real real) throws Throwable {
    Map<String, Object> answer = Json.members("to", to, "return", Encoder.opaque("unfinished"));
    int place = note(to, args, answer);
    Changes changes = new Changes(args);
    Object result;
    try {
      result = real.run();
    } catch (Throwable error) {
      raised(answer, error);
      throw error;
    }
    synchronized (this) {
      changes.addTo(answer, value -> Encoder.encoded(value, null));
      if (Json.write(answer.get("changed")).contains("{\"$opaque\":")) {
        answer.remove("changed");
      }
      if (result instanceof Future) {
        promised.put(place, (Future<?>) result);
      } else {
        answer.put("return", shown(result, Encoder.encoded(result, null)));
      }
    }
    return result;
  }

  void addTo(Map<String, Object> reply) {
    Map<Integer, Future<?>> open;
    synchronized (this) {
      open = new LinkedHashMap<>(promised);
    }
    open.forEach(this::settle);
    synchronized (this) {
      if (!calls.isEmpty()) {
        reply.put("calls", new ArrayList<>(calls));
      }
      if (!parameters.isEmpty()) {
        reply.put("parameters", new LinkedHashMap<>(parameters));
      }
      if (Outcall.live && !calls.isEmpty()) {
        List<Object> copies = new ArrayList<>();
        answers.stream().filter(answer -> !answer.isEmpty()).forEach(each -> copies.add(new LinkedHashMap<>(each)));
        reply.put("answers", copies);
      }
    }
  }

  /** For a call that has no answer: zero, null, or a blank object where the type is an external's. */
  static Object nothing(Class<?> type) throws ReflectiveOperationException {
    if (External.of(type) != null && type.isInterface()) {
      return Proxy.newProxyInstance(Program.LOADER, new Class<?>[] {type},
          (proxy, method, args) -> "equals".equals(method.getName()) ? proxy == args[0]
              : nothing(method.getReturnType()));
    }
    if (External.of(type) != null && !Modifier.isAbstract(type.getModifiers())) {
      return Instances.blank(type);
    }
    return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
  }

  private void settle(int place, Future<?> future) {
    Map<String, Object> answer;
    synchronized (this) {
      answer = answers.get(place);
      answer.put("async", true);
    }
    try {
      Object result = future.get(1, TimeUnit.SECONDS);
      answer.put("return", shown(result, Encoder.encoded(result, null)));
    } catch (ExecutionException | CancellationException error) {
      raised(answer, error.getCause() == null ? error : error.getCause());
    } catch (InterruptedException | TimeoutException late) {
      // It stays unfinished, and so the call is left out.
    }
  }

  private synchronized void raised(Map<String, Object> answer, Throwable error) {
    answer.remove("return");
    answer.put("error", Errors.withFields(error));
  }

  /** A connection or the like cannot be stored, and need not be if it is itself an external. */
  private static Object shown(Object value, Object encoded) {
    External external = Encoder.isScalar(value) ? null : External.of(value.getClass());
    if (external == null || !Json.write(encoded).contains("{\"$opaque\":")) {
      return encoded;
    }
    return new Tagged("$object", Json.members("class", external.target, "fields", Json.members()));
  }

  /** Gives the answer's place. */
  private synchronized int note(Object to, Object[] args, Map<String, Object> answer) {
    List<Object> encoded = new ArrayList<>();
    for (Object argument : args) {
      encoded.add(shown(argument, call.encoded(argument)));
    }
    calls.add(Json.members("to", to, "args", encoded));
    answers.add(answer);
    return answers.size() - 1;
  }

  /** It is empty once they have run out. */
  private synchronized Map<String, Object> nextAnswer(Object to, Object[] args) {
    Map<String, Object> found = Collections.emptyMap();
    for (Iterator<Object> left = given.iterator(); found.isEmpty() && left.hasNext();) {
      Map<String, Object> answer = Json.record(left.next());
      if (to.equals(answer.get("to"))) {
        left.remove();
        found = answer;
      }
    }
    note(to, args, found);
    return found;
  }

  private Object returned(Object to, Map<String, Object> answer, Shape result) throws ReflectiveOperationException {
    Object value = answer.get("return");
    boolean isBlank = Tagged.is(value, "$object") && External.of(result.raw) != null
        && Json.record(Json.record(((Tagged) value).payload).get("fields")).isEmpty();
    // If the answers have run out, the extra call is the difference.
    if (result.raw == void.class || result.raw == Void.class || answer.isEmpty() || isBlank) {
      return nothing(result.raw);
    }
    Fit fit = Decoder.fit(value, result);
    if (fit == null) {
      throw call.spoil("the answer of " + (to instanceof Long ? "callback " : "") + to + " does not fit "
          + result.raw.getSimpleName());
    }
    return fit.make();
  }
}
