package dev.winnow.internal.binding;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.Casts;
import dev.winnow.internal.sql.Syntax;
import java.io.IOException;
import java.io.Serializable;
import java.sql.Array;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives a bound parameter in the form that a reject stores. Clients treat classes, calendars and
 * target types differently, so a row can be sent again only if they are known.
 */
public final class RecordedValues {
  private RecordedValues() {}

  public static @Nullable Object of(Object bound) {
    if (!(bound instanceof SetterCall setterCall)) {
      return bound;
    }
    Object value = setterCall.value();
    if (value == null) {
      return null;
    }
    if (setterCall.form() != SetterCall.Form.AS_IS) {
      return content(setterCall, value);
    }
    List<@Nullable Object> extras = setterCall.extras();
    Object extra = extras.isEmpty() ? null : extras.get(0);
    JDBCType target = BoundValues.verbatim(bound) ? null : target(extra);
    try {
      if (target == JDBCType.JAVA_OBJECT && value instanceof Serializable) {
        return new Row.Typed(new Serialization().write(value), "java_object", "");
      }
      Object recorded = convert(value, extra instanceof Calendar calendar ? calendar : null);
      if (recorded == null
          || target == null
          || target == JDBCType.OTHER
          || target == JDBCType.ARRAY
          || target == JDBCType.SQLXML) {
        return recorded;
      }
      return withManner(
          recorded, " as " + target + (extras.size() > 1 ? "(" + extras.get(1) + ")" : ""));
    } catch (SQLException | IOException freed) {
      // It is recorded by its description, which a replay refuses.
      return BoundValues.plain(bound);
    }
  }

  /** Notes the cast in a value's text, since the column may take the value otherwise without it. */
  public static Object withCast(Object value, String text, Syntax syntax) {
    String type = Casts.typeOf(text, syntax);
    if (Casts.FORMAT_JSON.equals(type)) {
      return value instanceof String ? new Row.Typed(value, "json", "") : value;
    }
    return type == null ? value : withManner(value, " cast " + type);
  }

  private static Row.Typed withManner(Object value, String manner) {
    return value instanceof Row.Typed typed
        ? new Row.Typed(typed.value(), typed.type(), typed.manner() + manner)
        : new Row.Typed(value, null, manner);
  }

  /** What was read from a stream or a LOB. */
  private static @Nullable Object content(SetterCall setterCall, Object content) {
    String setter = setterCall.setter().getName();
    if (setterCall.form() == SetterCall.Form.BLOB || setter.equals("setBlob")) {
      return new Row.Typed(content, "blob", "");
    }
    if (setterCall.form() == SetterCall.Form.CLOB || setter.endsWith("Clob")) {
      return new Row.Typed(content, "clob", "");
    }
    return content instanceof Spool && setter.equals("setAsciiStream")
        ? new Row.Typed(content, "ascii_stream", "")
        : BoundValues.plain(setterCall);
  }

  private static @Nullable JDBCType target(@Nullable Object extra) {
    for (JDBCType type : JDBCType.values()) {
      if (type == extra || type.getVendorTypeNumber().equals(extra)) {
        return type;
      }
    }
    return null;
  }

  @SuppressWarnings("JavaUtilDate")
  private static @Nullable Object convert(@Nullable Object value, @Nullable Calendar calendar)
      throws SQLException {
    if (value instanceof java.util.Date moment) {
      return moment(moment, calendar);
    }
    if (value instanceof Calendar moment) {
      return moment(moment.getTime(), moment);
    }
    if (value instanceof SQLXML xml) {
      String text = xml.getString();
      return text == null ? null : new Row.Typed(text, "xml", "");
    }
    if (value instanceof ArraySnapshot array
        && array.literal().startsWith("{")
        && (array.type() == Types.DATE
            || array.type() == Types.TIME
            || array.type() == Types.TIMESTAMP)) {
      // PostgreSQL's own text has the offsets and the digits that the elements have lost.
      return array.literal();
    }
    if (value instanceof Array array) {
      return convert(array.getArray(), null);
    }
    if (value instanceof Object[] elements) {
      @Nullable Object[] converted = Arrays.copyOf(elements, elements.length, Object[].class);
      for (int i = 0; i < elements.length; i++) {
        converted[i] = convert(elements[i], null);
      }
      return converted;
    }
    return PlainValues.of(value, null);
  }

  /** In local time where that tells the instant; else with its offset, as when clocks go back. */
  @SuppressWarnings("JavaUtilDate")
  private static Row.Typed moment(java.util.Date moment, @Nullable Calendar calendar) {
    ZoneId zone = calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId();
    Instant instant =
        moment instanceof Timestamp stamp
            ? stamp.toInstant()
            : Instant.ofEpochMilli(moment.getTime());
    Object local = Objects.requireNonNull(PlainValues.of(moment, calendar));
    boolean tells = PlainValues.instantOf(local, calendar).toInstant().equals(instant);
    return new Row.Typed(
        tells ? local : instant.atZone(zone).toOffsetDateTime(),
        moment instanceof Date ? "date" : moment instanceof Time ? "time" : "timestamp",
        calendar == null ? "" : " in " + zone.getId());
  }
}
