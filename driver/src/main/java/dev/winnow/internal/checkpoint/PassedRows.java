package dev.winnow.internal.checkpoint;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.engine.AbsentRows;
import dev.winnow.internal.engine.LastKeys;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.Transaction;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.skipped.SkippedRows;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leaves the session as the rows would have left it that one transaction passes over. */
final class PassedRows {
  private final LoadContext context;
  private final Transaction transaction;

  private @Nullable Table table;

  PassedRows(LoadContext context, Transaction transaction) {
    this.context = context;
    this.transaction = transaction;
  }

  /** Makes the session's last key that of the call's last statement, if that was passed over. */
  static void restoreLastKey(LoadContext context, List<TableRow> call, @Nullable Entry[] entries)
      throws DatabaseError {
    TableRow last = call.get(call.size() - 1);
    Entry told = entries[entries.length - 1];
    boolean whole = told != null;
    if (context.dialect().has(Trait.LAST_KEY_IS_FIRST_ROW)) {
      boolean any = false;
      for (int i = call.size() - 1; i >= 0 && call.get(i).sent().sameStatement(last.sent()); i--) {
        told = entries[i];
        any |= told != null;
        whole &= told != null && told.fate() == Entry.Fate.WRITTEN;
      }
      if (!any) {
        return;
      }
    } else if (told == null) {
      return;
    }
    Entry ofLast = entries[entries.length - 1];
    if (ofLast != null && ofLast.fate() != Entry.Fate.WRITTEN) {
      return;
    }
    for (Column column : context.generatedKeys().asSent(last)) {
      Object key = whole && told != null ? told.answer().get(column.name()) : null;
      context.generatedKeys().restoreLastKey(last, column, key);
    }
  }

  /**
   * Passes over one row.
   *
   * @param last whether it ends its call
   */
  void pass(TableRow row, Entry entry, boolean last) throws DatabaseError {
    if (!row.table().equals(table)) {
      begin(row.table());
    }
    boolean written = entry.fate() == Entry.Fate.WRITTEN;
    List<Column> generated = context.generatedKeys().of(row);
    Map<Column, Object> reported =
        last && !written ? new LastKeys(context, row).skipped(row) : Map.of();
    StoredAnswers.learnKeys(context, row, entry);
    if (!written) {
      context.generatedKeys().assignPlaceholders(row);
    }
    AbsentRows absentRows = new AbsentRows(context, transaction.hierarchies());
    if (StoredAnswers.identical(entry)) {
      for (SkippedRows.NamedKey named : absentRows.keys(row, generated, reported, false)) {
        absentRows.identical(row, generated, named);
      }
    } else if (!written && entry.fate() != Entry.Fate.MERGED) {
      absentRows.passedOver(row, generated, reported);
    }
    context
        .outcomes()
        .recordPassedOver(
            row, entry.fate(), StoredAnswers.result(entry), StoredAnswers.stored(entry));
  }

  void beginCall() {
    table = null;
  }

  private void begin(Table next) {
    table = next;
    transaction.hierarchies().ownership().send(next);
    context.tablesSent().add(next.id());
  }
}
