package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Merging;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.Workings;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Says whether separate rows may share a statement. */
final class Mergings {
  private final Dialect dialect;
  private final Tuning tuning;
  private @Nullable Layout lastLayout;
  private Merging.@Nullable Copy lastCopy;

  Mergings(Dialect dialect, Tuning tuning) {
    this.dialect = dialect;
    this.tuning = tuning;
  }

  /** Null if they may not. */
  @Nullable Merging of(List<TableRow> rows, boolean generatesKey) {
    Layout layout = rows.get(0).layout();
    Workings workings = layout.table().workings();
    // Some databases check a row's link to its own table only when the statement ends.
    if (rows.size() == 1
        || workings.statementRows() == 1
        || layout.table().selfLinked()
        || !tuning.merges()) {
      return null;
    }
    if (!layout.equals(lastLayout)) {
      lastLayout = layout;
      lastCopy = copy(layout, workings);
    }
    return new Merging(workings.statementRows(), workings.statementBytes(), generatesKey, lastCopy);
  }

  private Merging.@Nullable Copy copy(Layout layout, Workings workings) {
    List<String> types = new ArrayList<>();
    StringJoiner sql =
        new StringJoiner(", ", "COPY " + dialect.quote(layout.table().id()) + " (", ") FROM STDIN");
    for (Column column : layout.columns()) {
      String type = workings.copyTypes().get(column.name());
      // COPY takes a value for such a column, where INSERT refuses it.
      if (type == null || column.filling() == Column.Filling.IDENTITY_ALWAYS) {
        return null;
      }
      types.add(type);
      sql.add(dialect.quote(column.name()));
    }
    return types.isEmpty() ? null : new Merging.Copy(sql.toString(), types, tuning.fewestToCopy);
  }
}
