package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.schema.TableRow;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the session's "last generated key" true for one run of rows: never an earlier row's after a
 * skipped one, and unchanged by Winnow's splitting of a statement. Only the last statement's can be
 * asked for.
 */
public final class LastKeys {
  private final LoadContext context;
  private final TableRow last;
  private final boolean countsOn;
  private boolean skippedInLastStatement;
  private @Nullable Object firstKey;
  private int writes;

  public LastKeys(LoadContext context, TableRow last) {
    this.context = context;
    this.last = last;
    this.countsOn =
        last.sent().oneOfSeveral() && context.dialect().has(Trait.LAST_KEY_IS_FIRST_ROW);
  }

  void nextWrite() {
    writes++;
  }

  void accepted(TableRow row, WriteResult written) throws DatabaseError {
    context.generatedKeys().accepted(row, written);
    if (!countsOn || !row.sent().sameStatement(last.sent())) {
      return;
    }
    Column identity = row.table().identity();
    if (firstKey == null && identity != null && written.count() == 1) {
      firstKey = written.generated().get(identity);
    }
    if (identity == null || !row.equals(last)) {
      return;
    }
    if (skippedInLastStatement) {
      if (!context.generatedKeys().inInsertId(identity)) {
        context.generatedKeys().invalidateLastKey(row, identity);
      }
    } else if (firstKey != null && (writes > 1 || row.sent().insert().upsert())) {
      context.dialect().setLastKey(context.backend(), firstKey);
    }
  }

  /** Gives the keys that the session now reports for a row that was not written. */
  public Map<Column, Object> skipped(TableRow row) throws DatabaseError {
    skippedInLastStatement |= countsOn && row.sent().sameStatement(last.sent());
    if (!row.equals(last)) {
      return Map.of();
    }
    Map<Column, Object> reported = new HashMap<>(2);
    for (Column column : context.generatedKeys().of(row)) {
      Object key =
          context.generatedKeys().inInsertId(column)
              ? null
              : context.generatedKeys().invalidateLastKey(row, column);
      if (key != null) {
        reported.put(column, key);
      }
    }
    return reported;
  }
}
