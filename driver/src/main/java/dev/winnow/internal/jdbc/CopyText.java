package dev.winnow.internal.jdbc;

import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.PlainValues;
import dev.winnow.internal.binding.SetterCall;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Spells rows in COPY's text format, where each value is sure to be stored as an INSERT would store
 * it.
 */
final class CopyText {
  private static final int MAX_CHARACTERS = 8 << 20;
  // How a NULL was bound: by a setter's name, or with a type.
  private static final List<Object> UNTYPED = List.of("setObject", Types.NULL, Types.OTHER);
  private static final List<Object> NUMBERS =
      List.of(
          "setBigDecimal",
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL,
          Types.FLOAT,
          Types.DOUBLE);
  private static final List<Object> TEXTS = List.of("setString", Types.VARCHAR, Types.CHAR);
  private static final List<Object> MOMENTS =
      List.of(
          "setDate", "setTimestamp", Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE);

  private final StringBuilder text;

  private CopyText(int rows) {
    this.text = new StringBuilder(64 * rows);
  }

  /** Null if any row holds a value that COPY might read differently. */
  static byte @Nullable [] of(List<JdbcRow> rows, List<String> types) {
    InsertForm form = rows.get(0).insert();
    if (!form.onlyParameters()) {
      return null;
    }
    CopyText copy = new CopyText(rows.size());
    for (JdbcRow row : rows) {
      if (!row.insert().equals(form) || row.pins() != null || copy.text.length() > MAX_CHARACTERS) {
        return null;
      }
      for (int i = 0; i < types.size(); i++) {
        if (!BoundValues.verbatim(row.parameter(i))
            || !copy.append(row.parameter(i), types.get(i))) {
          return null;
        }
        copy.text.append(i == types.size() - 1 ? '\n' : '\t');
      }
    }
    return copy.text.toString().getBytes(StandardCharsets.UTF_8);
  }

  private boolean append(Object bound, String type) {
    Object value = bound instanceof SetterCall setterCall ? setterCall.value() : bound;
    if (value == null) {
      return takesNull((SetterCall) bound, type) && add("\\N");
    }
    boolean whole = value instanceof Integer || value instanceof Long || value instanceof Short;
    return switch (type) {
      case "integer", "bigint", "smallint" -> whole && add(((Number) value).longValue());
      case "numeric" ->
          (whole || (value instanceof BigDecimal number && Math.abs(number.scale()) < 1_000))
              && add(value);
      case "text", "character varying", "bpchar" ->
          value instanceof String string && escape(string);
      case "double precision" -> value instanceof Double && add(value);
      case "boolean" -> value instanceof Boolean && add(value);
      case "uuid" -> value instanceof UUID && add(value);
      case "bytea" ->
          value instanceof byte[] bytes && add("\\\\x" + HexFormat.of().formatHex(bytes));
      case "date" ->
          PlainValues.of(value, null) instanceof LocalDate date
              && ordinary(date.atStartOfDay())
              && add(date);
      case "timestamp without time zone" ->
          PlainValues.of(value, null) instanceof LocalDateTime time && ordinary(time) && add(time);
      case "timestamp with time zone" -> {
        Object instant =
            value instanceof Timestamp stamp ? stamp.toInstant().atOffset(ZoneOffset.UTC) : value;
        yield instant instanceof OffsetDateTime time
            && ordinary(time.toLocalDateTime())
            && add(time.withOffsetSameInstant(ZoneOffset.UTC));
      }
      default -> false;
    };
  }

  /** An INSERT refuses a NULL of a type that cannot be assigned to its column. */
  private static boolean takesNull(SetterCall setterCall, String type) {
    String setter = setterCall.setter().getName();
    Object bound = setterCall.extras().isEmpty() ? setter : setterCall.extras().get(0);
    List<Object> assignable =
        switch (type) {
          case "integer", "bigint", "smallint", "numeric", "double precision" -> NUMBERS;
          case "text", "character varying", "bpchar" -> TEXTS;
          case "boolean" -> List.of(Types.BOOLEAN, Types.BIT);
          case "bytea" -> List.of("setBytes", Types.BINARY, Types.VARBINARY);
          case "date", "timestamp without time zone", "timestamp with time zone" -> MOMENTS;
          default -> List.of();
        };
    return bound != null && (UNTYPED.contains(bound) || assignable.contains(bound));
  }

  /**
   * Not one of the years in which calendars and zones disagree, and no finer than the server keeps.
   */
  private static boolean ordinary(LocalDateTime time) {
    return time.getYear() >= 1925
        && time.getYear() < 9999
        && time.truncatedTo(ChronoUnit.MICROS).equals(time);
  }

  private boolean add(long number) {
    text.append(number);
    return true;
  }

  private boolean add(Object value) {
    text.append(value);
    return true;
  }

  private boolean escape(String string) {
    int plainFrom = 0;
    for (int i = 0; i < string.length(); i++) {
      char unit = string.charAt(i);
      if (unit == 0
          || (Character.isSurrogate(unit)
              && (++i == string.length() || !Character.isSurrogatePair(unit, string.charAt(i))))) {
        return false;
      }
      if (unit == '\\' || unit == '\t' || unit == '\n' || unit == '\r') {
        text.append(string, plainFrom, i)
            .append('\\')
            .append(unit == '\t' ? 't' : unit == '\n' ? 'n' : unit == '\r' ? 'r' : '\\');
        plainFrom = i + 1;
      }
    }
    return add(plainFrom == 0 ? string : string.substring(plainFrom));
  }
}
