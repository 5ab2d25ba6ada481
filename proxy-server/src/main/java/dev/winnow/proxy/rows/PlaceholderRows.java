package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.engine.Call;
import dev.winnow.internal.schema.ReturnedColumns;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.InsertText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes up what a row returns that the database did not answer for. */
public final class PlaceholderRows {
  private final List<@Nullable Column> sources;

  /** For the rows of one insert, whose RETURNING gives columns with these labels. */
  public PlaceholderRows(WireInsert insert, List<String> labels, Table table) {
    this.sources = ReturnedColumns.of(insert.text().returning(), labels, table);
  }

  /** A query that gives the columns of an insert's RETURNING, and no rows. */
  public static String shapeQuery(InsertText text) {
    String alias = text.tableAlias() == null ? "" : " " + text.tableAlias();
    return "SELECT " + text.returning() + " FROM " + text.tableText() + alias + " WHERE 1=0";
  }

  /**
   * The row's own values and placeholders, with null for what nobody knows. A row that a checkpoint
   * passes over gives what it gave before.
   */
  public List<@Nullable Object> values(Call call, int index) {
    WriteResult result = call.result(index);
    Map<Integer, @Nullable Object> recalled =
        result != null && result.returned() instanceof WriteResult.Restored earlier
            ? earlier.values()
            : Map.of();
    List<@Nullable Object> values = new ArrayList<>(sources.size());
    for (Column column : sources) {
      Object own = column == null ? null : call.row(index).value(column);
      values.add(
          recalled.containsKey(values.size())
              ? recalled.get(values.size())
              : TableRow.known(own) ? own : null);
    }
    return values;
  }
}
