package dev.winnow.internal.binding;

import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.SQLException;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Copies the values that an application may change after binding them. One for a connection. */
public final class ValueCopier {
  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          Long.class,
          BigDecimal.class,
          Double.class,
          Float.class,
          Boolean.class,
          Short.class,
          Byte.class,
          Character.class,
          BigInteger.class,
          UUID.class,
          URL.class);

  private final Serialization serialization = new Serialization();
  private final Map<List<Object>, Calendar> calendars = new HashMap<>();

  @SuppressWarnings("JavaUtilDate")
  @Nullable Object of(@Nullable Object value) throws SQLException {
    if (value == null
        || value instanceof Integer
        || value instanceof String
        || IMMUTABLE.contains(value.getClass())
        || value instanceof TemporalAccessor) {
      return value;
    }
    if (value instanceof java.util.Date moment) {
      return moment.clone();
    }
    if (value.getClass().isArray()) {
      return ofArray(value);
    }
    if (value instanceof Array array) {
      return ArraySnapshot.canStandInFor(array) ? ArraySnapshot.of(array) : array;
    }
    if (value instanceof ByteBuffer buffer) {
      return ByteBuffer.allocate(buffer.remaining()).put(buffer.duplicate()).flip();
    }
    try {
      return value instanceof Cloneable
          ? value.getClass().getMethod("clone").invoke(value)
          : serialCopy(value);
    } catch (ReflectiveOperationException noPublicClone) {
      return serialCopy(value);
    }
  }

  /** A calendar that reads dates as this one does. Rows share it, as it is large. */
  Calendar ofCalendar(Calendar calendar) {
    Object reform =
        calendar instanceof GregorianCalendar gregorian ? gregorian.getGregorianChange() : "";
    return calendars.computeIfAbsent(
        List.of(calendar.getClass(), calendar.getTimeZone().clone(), calendar.isLenient(), reform),
        same -> (Calendar) calendar.clone());
  }

  private Object ofArray(Object array) throws SQLException {
    int length = java.lang.reflect.Array.getLength(array);
    Object copy = java.lang.reflect.Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    if (copy instanceof Object[] elements) {
      for (int i = 0; i < length; i++) {
        java.lang.reflect.Array.set(elements, i, of(elements[i]));
      }
    }
    return copy;
  }

  private Object serialCopy(Object value) {
    try {
      return value instanceof Serializable ? serialization.read(serialization.write(value)) : value;
    } catch (IOException notAllOfIt) {
      return value;
    }
  }
}
