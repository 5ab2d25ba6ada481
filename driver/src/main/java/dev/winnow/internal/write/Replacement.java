package dev.winnow.internal.write;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The UPDATE that puts a row's values in place of those of the stored row whose key it repeats. */
record Replacement(Backend backend, Sql update) implements PreparedWrite {
  /** Null if the row has no value that could take the place of a stored one. */
  static @Nullable Replacement of(TableRow row, KeySpace repeated, Probes probes, KeyQuery keys) {
    Dialect dialect = probes.dialect();
    Sql update = Sql.of("UPDATE " + dialect.quote(row.table().id()));
    String separator = " SET ";
    List<Column> columns = row.layout().columns();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Object value = row.value(column);
      // The stored row keeps a key that was generated for it.
      boolean kept =
          column.filling() == Column.Filling.IDENTITY_ALWAYS
              || (row.table().identifies(column)
                  && (value == null || value instanceof Row.Keyword));
      if (!kept) {
        update.text(separator + dialect.quote(column.name()) + "=");
        update.add(
            row.learned().containsKey(column)
                ? new Sql.Parameter(value)
                : new Sql.Cell(row.sent(), i));
        separator = ", ";
      }
    }
    if (separator.equals(" SET ")) {
      return null;
    }
    keys.condition(
        update.text(" WHERE "), repeated, Objects.requireNonNull(SoughtKey.own(row, repeated)));
    return new Replacement(probes.backend(), update);
  }

  @Override
  public boolean oneStatement() {
    return true;
  }

  @Override
  public List<WriteResult> write() throws DatabaseError {
    backend.execute(update);
    return List.of();
  }
}
