package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.binding.SetterCall;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.ValueText;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the vendor's client does with a prepared batch. One that fuses it into a statement gets only
 * rows for which that means the same.
 */
enum ClientBatching {
  /** It runs each execution as a statement. */
  SEPARATE,
  /** It may rewrite the batch as one INSERT of many rows. */
  REWRITTEN,
  /** It may use MariaDB's bulk command, which is one statement with values in binary. */
  BULK;

  static ClientBatching of(DatabaseTraits traits, Supplier<Connection> vendor) {
    if (traits.has(Trait.BULK_COMMAND)
        && vendor.get().getClass().getName().startsWith("org.mariadb.")) {
      return BULK;
    }
    // Where a batch that is not rewritten saves no round trip, there is no need to ask.
    return traits.has(Trait.REWRITES_BATCHES)
            || (traits.has(Trait.COPY) && PostgresClient.rewritesBatches(vendor.get()))
        ? REWRITTEN
        : SEPARATE;
  }

  /** Whether executions of this text, with these rows, may be one batch. */
  boolean suits(String sql, List<JdbcRow> rows, @Nullable MergeLimits mergeLimits) {
    if (textForBytes(rows)) {
      return false;
    }
    if (this == SEPARATE) {
      return true;
    }
    // Such a batch has no counts, which alone tell of the rows that an upsert passes over.
    if (rows.get(0).insert().text().passesOverRows()) {
      return false;
    }
    // In one statement a subquery misses the earlier rows, and in bulk it is worked out only once.
    if (mergeLimits == null
        || (rows.get(0).computed() && Mentions.subqueryIn(sql, rows.get(0).insert().syntax()))) {
      return false;
    }
    for (int i = 0; this == BULK && i < rows.size(); i++) {
      if (!sameInBinary(rows.get(i), mergeLimits.columns())) {
        return false;
      }
    }
    return true;
  }

  /**
   * PostgreSQL's client loses its connection if it has to quote such a value in a batch's error.
   */
  private static boolean textForBytes(List<JdbcRow> rows) {
    List<Column> columns = rows.get(0).insert().filled();
    for (int i = 0; i < columns.size(); i++) {
      for (int row = 0; columns.get(i).type() == Column.Type.BINARY && row < rows.size(); row++) {
        if (i < rows.get(row).width() && isText(rows.get(row).value(i))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isText(@Nullable Object value) {
    return value instanceof String
        || (value != null && value.getClass().getSimpleName().equals("PGobject"));
  }

  private static boolean sameInBinary(JdbcRow row, List<Column> columns) {
    for (int i = 0; i < row.width(); i++) {
      ValueText value = row.valueText(i);
      if (value.parameterCount() > 0
          && (value.form() != ValueText.Form.PARAMETER
              || !sameInBinary(row.parameter(value.firstParameter()), columns.get(i)))) {
        return false;
      }
    }
    return true;
  }

  /** As text 19.99f is 19.99, and in binary 19.98999977. */
  private static boolean sameInBinary(Object bound, Column column) {
    Object value = bound instanceof SetterCall setterCall ? setterCall.value() : bound;
    if (value == null
        || value instanceof Integer
        || value instanceof String
        || value instanceof Long
        || value instanceof BigDecimal
        || value instanceof Short
        || value instanceof Boolean) {
      return true;
    }
    return switch (column.type()) {
      case FLOAT -> value instanceof Double;
      case BINARY -> value instanceof byte[];
      case DATE, TIMESTAMP -> value instanceof Temporal || value instanceof java.util.Date;
      default -> false;
    };
  }
}
