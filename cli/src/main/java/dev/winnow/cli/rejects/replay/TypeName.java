package dev.winnow.cli.rejects.replay;

import java.sql.JDBCType;
import java.time.ZoneId;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a record's {@code types}, such as {@code timestamp in Asia/Tokyo as DATE}.
 *
 * @param element the type of an array's elements; empty for plain ones
 * @param calendar the zone of the calendar that the value was bound with
 * @param target the SQL type that the value was bound as
 * @param scale the scale that was given with that
 */
record TypeName(
    String base,
    String element,
    @Nullable ZoneId calendar,
    @Nullable JDBCType target,
    @Nullable Integer scale) {
  private static final Pattern FORM =
      Pattern.compile(
          "(\\S*)(?: of (\\S+))?(?: in (\\S+))?(?: as (\\w+)(?:\\((-?\\d{1,9})\\))?)?(?: cast .+)?");
  // Words alone, as they become part of a statement.
  private static final Pattern CAST = Pattern.compile(" cast ((?:[\\w .\\[\\]]|\"[\\w ]++\")++)$");

  /** The SQL type that the statement cast the value to; null if none. */
  static @Nullable String cast(String text) {
    Matcher cast = CAST.matcher(text);
    return cast.find() ? cast.group(1) : null;
  }

  /** Throws an unchecked exception for any other form. */
  static TypeName parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || (text.contains(" cast ") && cast(text) == null)) {
      throw new IllegalArgumentException("no type");
    }
    return new TypeName(
        parts.group(1),
        Objects.requireNonNullElse(parts.group(2), ""),
        parts.group(3) == null ? null : ZoneId.of(parts.group(3)),
        parts.group(4) == null ? null : JDBCType.valueOf(parts.group(4)),
        parts.group(5) == null ? null : Integer.valueOf(parts.group(5)));
  }
}
