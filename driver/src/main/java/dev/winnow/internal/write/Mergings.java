package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Merging;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.Traits;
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

  /**
   * Null if they may not.
   *
   * @param keysMatter whether anyone will use the keys that are generated
   */
  @Nullable Merging of(List<TableRow> rows, boolean generatesKey, boolean keysMatter) {
    Layout layout = rows.get(0).layout();
    Workings workings = layout.table().workings();
    // The keys of a statement's rows are counted on from the first, and a trigger may set others.
    boolean keysInDoubt =
        generatesKey
            && dialect.traits().has(Traits.Trait.LAST_KEY_IS_FIRST_ROW)
            && (workings.has(Workings.Mark.TRIGGERS)
                || (keysMatter && workings.has(Workings.Mark.TRIGGERS_HIDDEN)));
    if (rows.size() == 1
        || workings.statementRows() == 1
        || keysInDoubt
        || (workings.has(Workings.Mark.BENDS_NULLS)
            && rows.stream().anyMatch(Mergings::mayHaveForbiddenNull))) {
      return null;
    }
    // Some databases check a row's link to its own table only when the statement ends.
    if (layout.table().selfLinked() || !tuning.merges()) {
      return new Merging(layout.columns(), 1, workings.statementBytes(), generatesKey, null);
    }
    if (!layout.equals(lastLayout)) {
      lastLayout = layout;
      lastCopy = copy(layout, workings);
    }
    return new Merging(
        layout.columns(),
        workings.statementRows(),
        workings.statementBytes(),
        generatesKey,
        lastCopy);
  }

  private static boolean mayHaveForbiddenNull(TableRow row) {
    for (Column column : row.layout().columns()) {
      Object value = row.value(column);
      if (!column.nullable()
          && !column.identity()
          && (value == null || value instanceof Row.Expression)) {
        return true;
      }
    }
    return false;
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
