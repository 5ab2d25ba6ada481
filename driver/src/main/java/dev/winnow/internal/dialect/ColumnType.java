package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Column.Filling;
import dev.winnow.internal.backend.Column.Range;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Column} that follows from its declared type. */
public record ColumnType(Column.Type family, long size, int scale, @Nullable Range range) {
  /** A type with no limit that a value could be checked against. */
  public static ColumnType unbounded(Column.Type family) {
    return sized(family, 0);
  }

  public static ColumnType sized(Column.Type family, long size) {
    return new ColumnType(family, size, -1, null);
  }

  public static ColumnType integer(@Nullable Range range) {
    return new ColumnType(Column.Type.INTEGER, 0, 0, range);
  }

  /** A decimal. One that rounds to tens or more has a scale that a column cannot express. */
  public static ColumnType decimal(long precision, int scale) {
    return scale < 0
        ? unbounded(Column.Type.OTHER)
        : new ColumnType(Column.Type.DECIMAL, precision, scale, null);
  }

  public static ColumnType temporal(Column.Type family, int secondDigits) {
    return new ColumnType(family, 0, secondDigits, null);
  }

  public Column column(String name, boolean nullable, Filling filling, boolean positional) {
    return new Column(name, family, size, scale, range, nullable, filling, positional);
  }

  /**
   * Gives a parameter its column's type in standard SQL; null for a type whose values a column may
   * round or pad in ways of its own.
   */
  public static @Nullable String standardCast(Column column) {
    return switch (column.type()) {
      case INTEGER -> "CAST(? AS BIGINT)";
      case DECIMAL ->
          column.size() > 0 && column.scale() >= 0
              ? "CAST(? AS NUMERIC(" + column.size() + ", " + column.scale() + "))"
              : null;
      case TEXT -> "CAST(? AS VARCHAR)";
      case BOOLEAN -> "CAST(? AS BOOLEAN)";
      case DATE -> "CAST(? AS DATE)";
      default -> null;
    };
  }
}
