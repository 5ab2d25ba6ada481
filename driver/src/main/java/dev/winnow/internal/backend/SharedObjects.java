package dev.winnow.internal.backend;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Objects that stay in memory, so that a temporary file can refer to them by number. */
public final class SharedObjects<T> {
  private final List<T> objects = new ArrayList<>();
  private final IdentityHashMap<T, Integer> numbers = new IdentityHashMap<>();

  public int numberOf(T object) {
    Integer number = numbers.get(object);
    if (number == null) {
      number = objects.size();
      numbers.put(object, number);
      objects.add(object);
    }
    return number;
  }

  public T get(int number) {
    return objects.get(number);
  }
}
