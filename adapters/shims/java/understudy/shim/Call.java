package understudy.shim;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;

/** Makes the call that a request asks for, and puts all that it observes into the reply. */
final class Call {
  private static final int MOST_ITEMS = 10_000;
  private static volatile Call current;

  final Dialogue dialogue;
  /** Whether other threads have an external or a callback to call. */
  boolean patient = !External.ALL.isEmpty();
  private final Subject subject;
  private final Map<String, Object> request;
  private final Map<String, Object> reply;
  private final Long on;
  private final boolean constructs;
  /** The instances that were made from records in the request. They stay data, even if their class is a subject. */
  private final Set<Object> passed = Collections.newSetFromMap(new IdentityHashMap<>(2));
  private Object made;
  private volatile ProtocolError spoilt;

  Call(Subject subject, Map<String, Object> request, Map<String, Object> reply) {
    this.subject = subject;
    this.request = request;
    this.reply = reply;
    dialogue = new Dialogue(this, Json.list(request.get("answers")));
    on = (Long) request.get("on");
    constructs = "$new".equals(request.get("op"));
  }

  /** The call in progress, on whichever thread the program asks. */
  static Call current() {
    return current;
  }

  void perform() {
    current = this;
    Object receiver = on == null || constructs ? subject.receiver() : Identities.object(on);
    Overloads.Choice choice = subject.find((String) request.get("op")).choose(Json.list(request.get("args")));
    Printed.discard();
    Reads.begin(Json.record(request.get("reads")));
    Changes changes = new Changes(new Object[0]);
    try {
      Object[] args = arguments(choice);
      changes = new Changes(args);
      Object result = choice.invoke(receiver, args);
      if (constructs) {
        receiver = result;
        Identities.bind(on, result);
      }
      returned(constructs ? null : result);
    } catch (ProtocolError error) {
      throw error;
    } catch (IllegalAccessException error) {
      throw new ProtocolError(error.getMessage());
    } catch (Throwable error) {
      raised(Errors.raised(error));
    }
    // An interrupt that the program left pending would otherwise hit a later call.
    Thread.interrupted();
    if (patient) {
      Background.await();
    }
    if (spoilt != null) {
      throw spoilt;
    }
    changes.addTo(reply, this::encoded);
    dialogue.addTo(reply);
    Printed.addTo(reply);
    Reads.addTo(reply);
    if (!subject.state.isEmpty() && (receiver != null || !constructs)) {
      reply.put("self", subject.stateOf(receiver));
    }
  }

  /** What the program's own constructors and setters raise is the call's error; what a container raises is not. */
  private static Object[] arguments(Overloads.Choice choice) throws InvocationTargetException {
    try {
      return choice.makeArguments();
    } catch (InvocationTargetException | ProtocolError error) {
      throw error;
    } catch (ReflectiveOperationException | RuntimeException error) {
      throw new ProtocolError("cannot rebuild the arguments: " + error.getClass().getSimpleName());
    }
  }

  private void raised(Throwable error) {
    reply.put("error", Errors.encoded(error));
    List<Object> place = Boolean.TRUE.equals(request.get("cover")) ? Program.placeOf(error) : null;
    if (place != null) {
      reply.put("raised_at", place);
    }
  }

  private void returned(Object result) throws Throwable {
    if (Encoder.isScalar(result) || Identities.subjectOf(result.getClass()) != null) {
      reply.put("return", encoded(result));
    } else if (result instanceof Future) {
      reply.put("async", true);
      returned(awaited((Future<?>) result));
    } else if (result instanceof CompletionStage) {
      returned(((CompletionStage<?>) result).toCompletableFuture());
    } else if (result instanceof BaseStream) {
      try (BaseStream<?, ?> stream = (BaseStream<?, ?>) result) {
        drain(stream.iterator());
      }
    } else if (result instanceof Iterator) {
      drain((Iterator<?>) result);
    } else if (result instanceof Iterable && (result.getClass().isSynthetic() || result.getClass().isAnonymousClass())
        && !(result instanceof Collection)) {
      drain(((Iterable<?>) result).iterator());
    } else {
      reply.put("return", encoded(result));
    }
  }

  private static Object awaited(Future<?> future) throws Throwable {
    try {
      return future.get();
    } catch (ExecutionException failed) {
      throw failed.getCause() == null ? failed : failed.getCause();
    }
  }

  /** If it raises, the reply keeps the items that came before. */
  private void drain(Iterator<?> iterator) {
    Long take = (Long) request.get("take");
    List<Object> items = new ArrayList<>();
    reply.put("return", new Tagged("$iterator", items));
    while (items.size() < (take == null ? MOST_ITEMS + 1 : take) && iterator.hasNext()) {
      items.add(encoded(iterator.next()));
    }
    if (take == null && items.size() > MOST_ITEMS) {
      reply.put("return", Encoder.opaque("endless iterator"));
    }
  }

  synchronized Object encoded(Object value) {
    return Encoder.encoded(value, this);
  }

  /** Makes this the reply, even if the program catches it. */
  ProtocolError spoil(String message) {
    spoilt = new ProtocolError(message);
    return spoilt;
  }

  static Object passed(Object instance) {
    Call call = current;
    synchronized (call) {
      call.passed.add(instance);
    }
    return instance;
  }

  boolean wasPassed(Object instance) {
    return passed.contains(instance);
  }

  /** Numbers an object that the call shows for the first time. A constructor may show its own to a callback. */
  Long handOut(Object object) {
    List<Object> binds = Json.list(request.get("binds"));
    Long number;
    if (constructs && made == null && subject.name.equals(Identities.subjectOf(object.getClass()))) {
      made = object;
      number = on;
    } else {
      number = binds.isEmpty() ? Long.valueOf(0) : (Long) binds.remove(0);
    }
    if (number != 0) {
      Identities.bind(number, object);
    }
    return number;
  }

  boolean isMaking(Object object) {
    return made == object;
  }
}
