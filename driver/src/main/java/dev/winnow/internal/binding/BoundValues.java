package dev.winnow.internal.binding;

import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Works with bound parameters. One is a {@link SetterCall}, or just its value where the value's
 * class tells the setter: that keeps the commonest rows small and quick.
 */
public final class BoundValues {
  private static final int OBJECT_BYTES = 24;

  private BoundValues() {}

  /** Whether the value is one of the commonest that only {@code setObject} can bind. */
  public static boolean impliesSetObject(@Nullable Object value) {
    return value instanceof LocalDate || value instanceof LocalDateTime || value instanceof UUID;
  }

  /** Whether {@link #apply} knows the value's setter by its class. */
  public static boolean impliesSetter(Object value) {
    return value instanceof Integer
        || value instanceof String
        || value instanceof Long
        || value instanceof BigDecimal
        || value instanceof Double
        || value instanceof Boolean
        || impliesSetObject(value);
  }

  static boolean impliedByValue(Method setter) {
    return switch (setter.getName()) {
      case "setInt", "setLong", "setString", "setBigDecimal", "setDouble", "setBoolean" -> true;
      default -> false;
    };
  }

  /** Repeats the application's call on another statement. */
  public static void apply(Object bound, PreparedStatement statement, int index)
      throws SQLException {
    if (bound instanceof Integer number) {
      statement.setInt(index, number);
    } else if (bound instanceof String text) {
      statement.setString(index, text);
    } else if (bound instanceof Long number) {
      statement.setLong(index, number);
    } else if (bound instanceof BigDecimal number) {
      statement.setBigDecimal(index, number);
    } else if (bound instanceof Double number) {
      statement.setDouble(index, number);
    } else if (bound instanceof Boolean truth) {
      statement.setBoolean(index, truth);
    } else if (bound instanceof SetterCall call) {
      call.apply(statement, index);
    } else {
      statement.setObject(index, bound);
    }
  }

  /** The value in the form that the engine and the rejects use. */
  public static @Nullable Object plain(Object bound) {
    if (!(bound instanceof SetterCall setterCall)) {
      return bound;
    }
    Object value = setterCall.value();
    if (value instanceof byte[] bytes && setterCall.setter().getName().equals("setAsciiStream")) {
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
    boolean zoned =
        !setterCall.extras().isEmpty() && setterCall.extras().get(0) instanceof Calendar;
    if (value instanceof Timestamp stamp && !zoned) {
      // When clocks go back, only its offset tells a time from the same one an hour later.
      ZonedDateTime moment = stamp.toInstant().atZone(ZoneId.systemDefault());
      if (!moment.withEarlierOffsetAtOverlap().equals(moment.withLaterOffsetAtOverlap())) {
        return moment.toOffsetDateTime();
      }
    }
    return PlainValues.of(value, zoned ? (Calendar) setterCall.extras().get(0) : null);
  }

  /** Whether the client sends the value as it is, and does not read or convert it first. */
  public static boolean verbatim(Object bound) {
    if (!(bound instanceof SetterCall setterCall) || setterCall.value() == null) {
      return true;
    }
    List<@Nullable Object> extras = setterCall.extras();
    return setterCall.form() == SetterCall.Form.AS_IS
        && (extras.isEmpty()
            || (extras.size() == 1
                && extras.get(0) instanceof Integer type
                && natural(setterCall.value(), type)));
  }

  private static boolean natural(Object value, int type) {
    return switch (type) {
      case Types.INTEGER -> value instanceof Integer;
      case Types.BIGINT -> value instanceof Long || value instanceof Integer;
      case Types.VARCHAR -> value instanceof String;
      case Types.BOOLEAN -> value instanceof Boolean;
      case Types.DATE -> value instanceof Date || value instanceof LocalDate;
      default -> false;
    };
  }

  /** Whether the value came from a stream or a LOB. */
  public static boolean streams(Object bound) {
    return bound instanceof SetterCall setterCall
        && setterCall.form() != SetterCall.Form.AS_IS
        && setterCall.form() != SetterCall.Form.ABSENT;
  }

  /** About how many bytes of memory it holds. */
  public static int weight(@Nullable Object bound) {
    if (bound instanceof String text) {
      return 2 * OBJECT_BYTES + Math.min(text.length(), 1 << 24) * 2;
    }
    if (bound instanceof SetterCall setterCall) {
      return 2 * OBJECT_BYTES + weight(setterCall.value());
    }
    if (bound instanceof byte[] bytes) {
      return OBJECT_BYTES + Math.min(bytes.length, 1 << 25);
    }
    if (bound == null || bound instanceof Number) {
      return OBJECT_BYTES;
    }
    return bound.getClass().isArray()
        ? OBJECT_BYTES * (1 + Math.min(java.lang.reflect.Array.getLength(bound), 1 << 20))
        : 4 * OBJECT_BYTES;
  }
}
