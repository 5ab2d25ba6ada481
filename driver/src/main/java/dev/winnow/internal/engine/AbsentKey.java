package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.TableRow;
import java.util.List;
import java.util.Map;

/** Leads a checkpoint's rejected rows to {@link AbsentRows}. */
public record AbsentKey() {
  public static List<AbsentKey> of(
      LoadContext context,
      Transaction transaction,
      TableRow row,
      List<Column> generated,
      Map<Column, Object> reported,
      boolean rejected)
      throws DatabaseError {
    new AbsentRows(context, transaction.hierarchies()).passedOver(row, generated, reported);
    return List.of();
  }

  public void remember(LoadContext context, TableId root, boolean rejected) {}
}
