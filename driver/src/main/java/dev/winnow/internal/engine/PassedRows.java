package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leaves the session as rows would have left it that a checkpoint passes over. */
final class PassedRows {
  private final Session session;
  private final Transaction transaction;
  private @Nullable Table table;

  PassedRows(Session session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
  }

  /** Makes the session's last key that of the call's last statement, if that was passed over. */
  static void restoreLastKey(Session session, List<TableRow> call, @Nullable Entry[] entries)
      throws DatabaseError {
    TableRow last = call.get(call.size() - 1);
    Entry told = entries[entries.length - 1];
    boolean whole = told != null;
    if (session.dialect.traits().has(DatabaseTraits.Trait.LAST_KEY_IS_FIRST_ROW)) {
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
    TableRow asSent = new TableRow(last.layout(), last.sent(), last.position());
    for (Column column : session.generatedKeys.of(asSent)) {
      Object key = whole && told != null ? told.answer().get(column.name()) : null;
      session.generatedKeys.restoreLastKey(last, column, key);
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
    List<Column> generated = session.generatedKeys.of(row);
    Map<Column, Object> reported =
        last && !written ? new LastKeys(session, row).skipped(row) : Map.of();
    StoredAnswers.learnKeys(session, row, entry);
    if (!written) {
      session.generatedKeys.assignPlaceholders(row);
    }
    if (written || entry.fate() == Entry.Fate.MERGED) {
      present(row);
    } else {
      TableId root = transaction.hierarchies.ownership().root(row.table().id());
      for (AbsentKey key : AbsentKey.of(session, transaction, row, generated, reported, true)) {
        if (entry.fate() == Entry.Fate.REJECTED) {
          key.remember(session, root, true);
        } else {
          transaction.atEnd.add(() -> key.remember(session, root, true));
        }
      }
    }
    transaction.progress.passedOver(row.position(), entry.fate());
    transaction.call.passedOver(row, StoredAnswers.result(entry), StoredAnswers.stored(entry));
    session.counts().passedOver();
  }

  private void present(TableRow row) {
    for (KeySpace space : row.table().linkedKeys()) {
      Object key = session.rejectedParents.holdsAny(space) ? row.key(space) : null;
      if (key != null) {
        session.rejectedParents.remove(space, key);
      }
    }
  }

  private void begin(Table next) {
    table = next;
    boolean roots = transaction.hierarchies.ownership().send(next) == null;
    session.tablesEverSent.add(next.id());
    session.rejectedParents.sending(next);
    boolean newGroup =
        transaction.passedTables.add(next.id())
            || session.options.hierarchyEnd() == Options.HierarchyEnd.NEXT_ROOT;
    if (roots && newGroup && transaction.hierarchies.group(next.id()) == null) {
      session.rejectedParents.groupBegins(next.id());
    }
  }
}
