package dev.winnow.internal.wrapper;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;

/** JDBC objects that do nothing but note their calls, and answer with sample values. */
final class FakeVendor {
  record Call(Object target, Method method, List<Object> arguments, Object result) {}

  final List<Call> calls = new ArrayList<>();
  private final Set<Object> made = Collections.newSetFromMap(new IdentityHashMap<>());

  boolean made(Object object) {
    return made.contains(object);
  }

  @SuppressWarnings("ReferenceEquality")
  <T> T make(Class<T> type) {
    Object fake =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.getName().equals("equals")
                    ? self == arguments[0]
                    : method.getName().equals("hashCode") ? (Object) 0 : "fake";
              }
              // A cursor is the one answer of getObject that could lead to the vendor's connection.
              Object result =
                  sample(
                      method.getReturnType() == Object.class
                          ? ResultSet.class
                          : method.getReturnType(),
                      1);
              calls.add(
                  new Call(
                      self,
                      method,
                      arguments == null ? List.of() : Arrays.asList(arguments),
                      result));
              return result;
            });
    made.add(fake);
    return type.cast(fake);
  }

  /** Arguments that differ by position, so that a swap shows. */
  Object[] arguments(Method method, String text) {
    Object[] arguments = new Object[method.getParameterCount()];
    for (int i = 0; i < arguments.length; i++) {
      Class<?> type = method.getParameterTypes()[i];
      arguments[i] = type == String.class ? (i == 0 ? text : "text " + i) : sample(type, i + 1);
    }
    return arguments;
  }

  private Object sample(Class<?> type, int number) {
    if (type.isInterface()) {
      return make(type);
    }
    if (type.isArray()) {
      Object array = java.lang.reflect.Array.newInstance(type.getComponentType(), 1);
      java.lang.reflect.Array.set(array, 0, sample(type.getComponentType(), number));
      return array;
    }
    return switch (type.getSimpleName()) {
      case "boolean" -> false;
      case "byte" -> (byte) number;
      case "short" -> (short) number;
      case "int" -> number;
      case "long" -> (long) number;
      case "float" -> (float) number;
      case "double" -> (double) number;
      case "String", "Object" -> "text";
      case "Class" -> Object.class;
      case "BigDecimal" -> BigDecimal.TEN;
      case "Date" -> new Date(number);
      case "Time" -> new Time(number);
      case "Timestamp" -> new Timestamp(number);
      case "Calendar" -> Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
      case "InputStream" -> new ByteArrayInputStream(new byte[] {'a', 'b', 'c'});
      case "Reader" -> new StringReader("abc");
      default -> null;
    };
  }
}
