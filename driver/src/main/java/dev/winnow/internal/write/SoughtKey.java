package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A key to look for, and the row that it came from.
 *
 * @param own the row's columns that hold the key
 * @param key the key in the normal form of the columns that are searched
 */
public record SoughtKey(TableRow row, KeySpace own, Object key) {
  /** The row's own key; null if a part is NULL or unknown. */
  public static @Nullable SoughtKey own(TableRow row, KeySpace space) {
    Object key = row.key(space);
    return key == null ? null : new SoughtKey(row, space, key);
  }

  /** The key of the row's parent; null if a part is NULL or unknown. */
  public static @Nullable SoughtKey parent(TableRow row, Link link) {
    Object key = row.parentKey(link);
    return key == null ? null : new SoughtKey(row, link.child(), key);
  }

  /** The key that each row has, if any. */
  static List<SoughtKey> all(List<TableRow> rows, Function<TableRow, @Nullable SoughtKey> key) {
    List<SoughtKey> all = new ArrayList<>(rows.size());
    for (TableRow row : rows) {
      SoughtKey sought = key.apply(row);
      if (sought != null) {
        all.add(sought);
      }
    }
    return all;
  }

  /** What a query must send for each column, once the row is gone; empty if no row can have it. */
  public List<Object> values() {
    List<Object> values = new ArrayList<>(own.columns().size());
    for (Column column : own.columns()) {
      int part = values.size();
      Object sent = row.value(column);
      if (!fits(part, column)) {
        return List.of();
      }
      values.add(
          sent != null && TableRow.known(sent) && !normalIsStored(part, column)
              ? sent
              : normal(part));
    }
    return values;
  }

  Object normal(int part) {
    return own.parts(key).get(part);
  }

  /** Whether the column could hold this part at all. MySQL would take {@code '1x'} for 1. */
  boolean fits(int part, Column column) {
    boolean enforcedNumber =
        (column.type() == Column.Type.INTEGER && column.range() != null)
            || (column.type() == Column.Type.DECIMAL && column.scale() >= 0);
    return !enforcedNumber || normal(part) instanceof Number;
  }

  /** The part as a query should send it: as stored where Winnow knows that, else as it came. */
  Sql.Part part(int part, Column column) {
    if (normalIsStored(part, column)) {
      return new Sql.Parameter(normal(part));
    }
    Column source = own.columns().get(part);
    return row.learned().containsKey(source)
        ? new Sql.Parameter(row.value(source))
        : new Sql.Cell(row.sent(), row.layout().position(source));
  }

  private boolean normalIsStored(int part, Column column) {
    Object sent = row.value(own.columns().get(part));
    return switch (column.type()) {
      case INTEGER, DECIMAL -> normal(part) instanceof Number;
      case TEXT, PADDED_TEXT -> sent instanceof String || sent instanceof Number;
      // Sent without a type, it is compared as the column's own: citext then ignores case.
      case OTHER -> sent instanceof String;
      case TIMESTAMP -> sent instanceof LocalDateTime && !sent.equals(normal(part));
      default -> false;
    };
  }
}
