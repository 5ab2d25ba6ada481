package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows whose every fault the screen can see. A row with a value that the database might
 * refuse for a reason of its own could be a reject of another kind, so its insert must decide.
 */
final class ScreenCoverage {
  // Longer text may overflow an index entry.
  private static final int MAX_INDEXED_LENGTH = 600;

  private ScreenCoverage() {}

  /** Whether the table has no rule but those that the screen knows. */
  static boolean ofTable(Table table, int evaluableChecks) {
    TableFacts facts = table.facts();
    return evaluableChecks == facts.checks().size()
        && facts.uniqueKeys().stream().allMatch(TableFacts.UniqueKey::plain)
        && facts.columns().stream()
            .noneMatch(column -> column.filling() == Column.Filling.COMPUTED);
  }

  static boolean ofRow(TableRow row) {
    TableInsertTraits insertTraits = row.table().insertTraits();
    boolean lax = insertTraits.has(TableTrait.LAX);
    // What a lax session fills a column with is not worked out.
    if (!row.sent().verbatim()
        || row.sent().insert().ignoresIdentityValues()
        || (lax && row.layout().omitsRequired())) {
      return false;
    }
    for (Column column : row.layout().columns()) {
      Object value = row.value(column);
      if (lax && value instanceof Row.Keyword && column.filling() == Column.Filling.NONE) {
        return false;
      }
      if (value != null
          && !(value instanceof Row.Keyword)
          && (!(converts(value, column) || isInstantOrTime(value, column))
              || (value instanceof String text && !storable(text, column, insertTraits)))) {
        return false;
      }
    }
    for (UniqueKey key : row.table().uniqueKeys()) {
      if (!known(row, key.space())) {
        return false;
      }
    }
    for (Link link : row.table().constraints()) {
      if (!known(row, link.child())) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether the value is of the column's own type, so that only its length or range can be wrong.
   */
  static boolean converts(@Nullable Object value, Column column) {
    boolean whole = value instanceof Integer || value instanceof Long || value instanceof Short;
    return switch (column.type()) {
      case INTEGER -> whole || (value instanceof BigDecimal number && number.scale() == 0);
      case DECIMAL -> whole || (value instanceof BigDecimal && KeyValues.decimal(value) != null);
      case FLOAT ->
          value instanceof Number number
              && (number.doubleValue() == 0
                  || Math.abs(Math.getExponent(number.doubleValue())) < 120);
      case BOOLEAN -> value instanceof Boolean;
      case TEXT, PADDED_TEXT -> value instanceof String;
      case BINARY -> value instanceof byte[] bytes && bytes.length <= MAX_INDEXED_LENGTH;
      case UUID -> value instanceof UUID;
      case DATE ->
          value instanceof LocalDate date && date.getYear() > 1582 && date.getYear() < 9999;
      case TIMESTAMP -> value instanceof LocalDateTime time && everyTimestampHolds(time.getYear());
      case TIME, OTHER -> false;
    };
  }

  /** These are stored too, though as what depends on the session. */
  private static boolean isInstantOrTime(Object value, Column column) {
    return column.type() == Column.Type.TIME
        ? value instanceof LocalTime
        : column.type() == Column.Type.TIMESTAMP
            && value instanceof OffsetDateTime time
            && everyTimestampHolds(time.getYear());
  }

  private static boolean everyTimestampHolds(int year) {
    return year > 1970 && year < 2038;
  }

  /** Whether the text is stored as it is, unless it is too long. */
  static boolean storable(String text, Column column, TableInsertTraits insertTraits) {
    boolean tooLongAnyway = column.size() > 0 && text.length() > column.size();
    if (!tooLongAnyway
        && text.length()
            > Math.min(
                MAX_INDEXED_LENGTH,
                column.size() == 0 ? insertTraits.maxSafeText() : Integer.MAX_VALUE)) {
      return false;
    }
    // Databases differ in how they count a surrogate pair, and in whether spaces past the end
    // count.
    if (tooLongAnyway && text.endsWith(" ")) {
      return false;
    }
    boolean unicode = insertTraits.has(TableTrait.UNICODE);
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit == 0 || (unit > 127 && (!unicode || Character.isSurrogate(unit)))) {
        return false;
      }
    }
    return true;
  }

  /**
   * A float is rounded, a short binary value may be padded, and what becomes of a timestamp depends
   * on zones and settings.
   */
  private static boolean keptAsSent(Object value, Column column) {
    return switch (column.type()) {
      case FLOAT, TIME, TIMESTAMP -> false;
      case BINARY ->
          column.size() == 0 || (value instanceof byte[] bytes && bytes.length >= column.size());
      default -> true;
    };
  }

  /** Whether the key is wholly given, wholly NULL, or generated. */
  private static boolean known(TableRow row, KeySpace space) {
    int nulls = 0;
    for (Column column : space.columns()) {
      Object value = row.value(column);
      if (column.identity() && (value == null || value instanceof Row.Keyword)) {
        return true;
      }
      if (value instanceof Row.Keyword && column.filling() != Column.Filling.NONE) {
        return false;
      }
      if (value != null && !(value instanceof Row.Keyword) && !keptAsSent(value, column)) {
        return false;
      }
      nulls += value == null || value instanceof Row.Keyword ? 1 : 0;
    }
    return nulls == 0 || nulls == space.columns().size();
  }
}
