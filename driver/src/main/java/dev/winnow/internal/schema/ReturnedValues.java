package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.LargeValue;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.ReturningList;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the application was given back for a row. If the row is written again, it must give the
 * same.
 *
 * @param digest of all the values
 * @param defaults those that the database chose for a column, and that an insert can state
 */
public record ReturnedValues(long digest, Map<Column, Object> defaults) {

  /** Null if the row gave back nothing but keys, which it carries anyway. */
  public static @Nullable ReturnedValues of(TableRow row, List<WriteResult.Cell> cells) {
    List<@Nullable Column> sources = sources(row, cells);
    Map<Column, Object> defaults = new LinkedHashMap<>(0);
    boolean onlyKeys = true;
    for (int i = 0; i < cells.size(); i++) {
      Column source = sources.get(i);
      Object value = cells.get(i).value();
      boolean known = source != null && TableRow.known(row.value(source));
      onlyKeys &=
          cells.get(i).column() == null
              || (source != null && known && row.table().identifies(source));
      if (source != null && value != null && !known && canState(row, source, value)) {
        defaults.put(source, value);
      }
    }
    return onlyKeys
        ? null
        : new ReturnedValues(digest(cells), defaults.isEmpty() ? Map.of() : defaults);
  }

  public boolean matches(List<WriteResult.Cell> cells) {
    return digest == digest(cells);
  }

  /** The column that each value plainly is; null for an expression. */
  private static List<@Nullable Column> sources(TableRow row, List<WriteResult.Cell> cells) {
    Table table = row.table();
    ReturningList returning = row.sent().insert().returning();
    List<@Nullable Column> sources = new ArrayList<>(cells.size());
    if (returning == null) {
      cells.forEach(
          cell ->
              sources.add(
                  cell.column() == null
                      ? null
                      : table.column(new Identifier(cell.column(), true))));
      return sources;
    }
    for (ReturningList.Item item : returning.items()) {
      if (item.star()) {
        table.facts().columns().stream().filter(Column::positional).forEach(sources::add);
      } else {
        boolean plain = item.plain() && item.names().size() == 1;
        sources.add(plain ? table.column(new Identifier(item.names().get(0), true)) : null);
      }
    }
    return sources.size() == cells.size()
        ? sources
        : Collections.<@Nullable Column>nCopies(cells.size(), null);
  }

  /** After an upsert or a trigger, the value that comes back need not be the one that went in. */
  private static boolean canState(TableRow row, Column column, Object value) {
    if (row.sent().upsert()
        || row.table().has(TableTrait.TRIGGERS)
        || column.filling() == Column.Filling.COMPUTED
        || row.value(column) instanceof LargeValue) {
      return false;
    }
    return switch (column.type()) {
      case TIME, OTHER -> false;
      case DATE, TIMESTAMP -> value instanceof Temporal;
      default ->
          value instanceof String
              || value instanceof Number
              || value instanceof Boolean
              || value instanceof UUID
              || value instanceof byte[];
    };
  }

  private static long digest(List<WriteResult.Cell> cells) {
    long digest = 0;
    for (WriteResult.Cell cell : cells) {
      digest = KeyValues.digest(digest, cell.value());
    }
    return digest;
  }
}
