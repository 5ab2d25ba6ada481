package dev.winnow.internal.binding;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Blob;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call of a setter, with a value that no longer changes.
 *
 * @param extras the arguments after the value: a type, a length, a calendar
 */
public record SetterCall(
    Method setter, Form form, @Nullable Object value, List<@Nullable Object> extras) {
  /** How the value is handed to the setter. */
  public enum Form {
    AS_IS,
    /** Not at all, as for {@code setNull}. */
    ABSENT,
    BYTE_STREAM,
    CHARACTER_STREAM,
    BLOB,
    CLOB
  }

  /** For a setter that takes only a value. */
  public static SetterCall ofNull(Method setter) {
    return new SetterCall(setter, Form.AS_IS, null, List.of());
  }

  void apply(PreparedStatement statement, int index) throws SQLException {
    // Frameworks bind most values so, and reflection is slow.
    if (form == Form.AS_IS && extras.isEmpty() && setter.getName().equals("setObject")) {
      statement.setObject(index, value);
      return;
    }
    @Nullable Object[] arguments = new Object[setter.getParameterCount()];
    int next = 0;
    arguments[next++] = index;
    if (form != Form.ABSENT) {
      arguments[next++] = value == null ? null : argument(value);
    }
    for (int i = 0; i < extras.size(); i++) {
      arguments[next++] = extras.get(i);
    }
    try {
      setter.invoke(statement, arguments);
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof SQLException failure) {
        throw failure;
      }
      if (thrown.getCause() instanceof Error error) {
        throw error;
      }
      throw thrown.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(thrown);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private Object argument(Object content) {
    return switch (form) {
      case AS_IS, ABSENT -> content;
      case BYTE_STREAM -> Lobs.bytes(content);
      case CHARACTER_STREAM -> Lobs.characters(content);
      case BLOB -> Lobs.standIn(Blob.class, content);
      case CLOB -> Lobs.standIn(NClob.class, content);
    };
  }
}
