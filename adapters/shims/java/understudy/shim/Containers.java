package understudy.shim;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Fits lists, sets and tables to arrays, collections and maps, which are always mutable. */
final class Containers {
  private static final List<Class<?>> FOR_LIST =
      Arrays.asList(ArrayList.class, LinkedList.class, LinkedHashSet.class, TreeSet.class);
  private static final List<Class<?>> FOR_SET =
      Arrays.asList(LinkedHashSet.class, TreeSet.class, ArrayList.class, LinkedList.class);
  private static final List<Class<?>> FOR_TABLE =
      Arrays.asList(LinkedHashMap.class, TreeMap.class, ConcurrentHashMap.class);

  private Containers() { }

  static Fit fitItems(List<Object> items, boolean set, Shape shape) {
    Class<?> type = shape.raw;
    if (type.isArray()) {
      return Fit.of(1, fitEach(items, shape.component), made -> array(made, shape.component.raw));
    }
    if (type == Iterator.class) {
      return Fit.of(3, fitEach(items, shape.argument(type, 0)), made -> Arrays.asList(made).iterator());
    }
    if (type == Stream.class) {
      return Fit.of(3, fitEach(items, shape.argument(type, 0)), Arrays::stream);
    }
    if (type == Map.Entry.class && items.size() == 2) {
      List<Fit> parts = Arrays.asList(Decoder.fit(items.get(0), shape.argument(type, 0)),
          Decoder.fit(items.get(1), shape.argument(type, 1)));
      return Fit.of(3, parts, made -> new AbstractMap.SimpleEntry<>(made[0], made[1]));
    }
    Shape element = shape.argument(Iterable.class, 0);
    Fit.Maker empty = empty(type, Collection.class, set ? FOR_SET : FOR_LIST, element.raw);
    if (empty == null) {
      return null;
    }
    boolean changesSort = (set ? List.class : Set.class).isAssignableFrom(type);
    return Fit.of(cost(type) + (changesSort ? 2 : 0), fitEach(items, element), made -> {
      @SuppressWarnings("unchecked")
      Collection<Object> collection = (Collection<Object>) empty.make();
      Collections.addAll(collection, made);
      return whole(collection, collection.size(), made.length);
    });
  }

  static Fit fitPairs(List<?> pairs, Shape shape) {
    Shape keys = shape.argument(Map.class, 0);
    Shape values = shape.argument(Map.class, 1);
    Fit.Maker empty = empty(shape.raw, Map.class, FOR_TABLE, keys.raw);
    if (empty == null) {
      return null;
    }
    List<Fit> parts = new ArrayList<>();
    for (Object pair : pairs) {
      parts.add(Decoder.fit(Json.list(pair).get(0), keys));
      parts.add(Decoder.fit(Json.list(pair).get(1), values));
    }
    return Fit.of(cost(shape.raw), parts, made -> {
      @SuppressWarnings("unchecked")
      Map<Object, Object> map = (Map<Object, Object>) empty.make();
      for (int i = 0; i < made.length; i += 2) {
        map.put(made[i], made[i + 1]);
      }
      return whole(map, map.size(), pairs.size());
    });
  }

  private static int cost(Class<?> type) {
    return type == Object.class ? Decoder.WIDENED : 0;
  }

  private static Object whole(Object container, int kept, int given) {
    if (kept != given) {
      throw new ProtocolError("a " + container.getClass().getSimpleName() + " would drop the repeats in an argument");
    }
    return container;
  }

  private static List<Fit> fitEach(List<Object> items, Shape shape) {
    List<Fit> fits = new ArrayList<>(items.size());
    for (Object item : items) {
      fits.add(Decoder.fit(item, shape));
    }
    return fits;
  }

  private static Object array(Object[] items, Class<?> component) {
    Object array = Array.newInstance(component, items.length);
    for (int i = 0; i < items.length; i++) {
      Array.set(array, i, items[i]);
    }
    return array;
  }

  /** Makes the first of the usual classes that is a `type`, or else `type` itself. Null if there is no way to. */
  @SuppressWarnings({"unchecked", "rawtypes"})
  private static Fit.Maker empty(Class<?> type, Class<?> family, List<Class<?>> usual, Class<?> key) {
    Class<?> chosen = type;
    for (int i = usual.size() - 1; i >= 0; i--) {
      chosen = type.isAssignableFrom(usual.get(i)) ? usual.get(i) : chosen;
    }
    if (!family.isAssignableFrom(chosen)) {
      return null;
    }
    if (key.isEnum() && (type == EnumSet.class || type == EnumMap.class)) {
      return () -> type == EnumSet.class ? EnumSet.noneOf((Class) key) : new EnumMap(key);
    }
    try {
      Constructor<?> constructor = Members.opened(chosen.getDeclaredConstructor());
      return Modifier.isAbstract(chosen.getModifiers()) ? null : constructor::newInstance;
    } catch (NoSuchMethodException absent) {
      return null;
    }
  }
}
