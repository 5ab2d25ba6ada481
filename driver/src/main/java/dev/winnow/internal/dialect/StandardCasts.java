package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Column;
import org.jspecify.annotations.Nullable;

/** Gives a parameter its column's type, in standard SQL. */
public final class StandardCasts {
  private StandardCasts() {}

  /** Null for a type whose values a column may round or pad in ways of its own. */
  public static @Nullable String of(Column column) {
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
