package dev.winnow.internal.guard;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rolls back a transaction whose only row for a root table was a duplicate, if it wrote to another
 * table. Programs insert such a row so that a request which comes twice fails the second time.
 */
final class IdempotencyKeyGuard implements Guard {
  /** What the transaction has sent to one table. */
  private static final class Sent {
    long rows;
    @Nullable SkippedRow duplicate;
    // The position of the first row that was stored; 0 if none was.
    long firstStored;
    // The positions of the rows that were held, and have not been rejected since.
    final Set<Long> held = new HashSet<>();
  }

  private final Subject load;
  private final Map<TableId, Sent> tables = new LinkedHashMap<>();

  IdempotencyKeyGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(TableRows rows) {
    if (!TableRun.strict(rows)) {
      count(rows);
    }
  }

  private void count(TableRows rows) {
    for (TableRun run : TableRun.of(rows)) {
      sent(run.table()).rows += run.size();
    }
  }

  @Override
  public void held(TableRow row) {
    sent(row.table().id()).held.add(row.position());
  }

  @Override
  public void rejected(Rejection rejection) {
    TableId table = rejection.row().table().id();
    RejectKind kind = rejection.kind();
    sent(table).held.remove(rejection.row().position());
    if (sent(table).rows == 1
        && rejection.counted()
        && (kind == RejectKind.DUPLICATE_PARENT || kind == RejectKind.DUPLICATE_CHILD)
        && !load.seesOutcomes()
        && !load.context().options().allowsDependentWrites()
        && load.transaction().hierarchies().ownership().root(table).equals(table)) {
      sent(table).duplicate = SkippedRow.of(rejection, load.context());
    }
  }

  @Override
  public void afterRows(TableRows rows) {
    if (TableRun.strict(rows)) {
      count(rows);
    }
    InsertResult.Builder call = load.context().outcomes().call();
    for (TableRun run : TableRun.of(rows)) {
      Sent sent = sent(run.table());
      int taken = call.firstStored(run.from(), run.to());
      if (sent.firstStored == 0 && taken >= 0) {
        sent.firstStored = rows.get(taken).position();
      }
    }
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    for (Sent sent : tables.values()) {
      SkippedRow key = sent.rows == 1 ? sent.duplicate : null;
      String work = key == null ? null : OtherWorkGuard.describe(writtenBeside(key.table()), load);
      if (key != null && work != null) {
        throw DatabaseError.refused(
                "Winnow left out %s, the transaction's only row for that table, and the transaction also %s. The insert may be there to fail when a request comes twice, so the transaction was rolled back. To get the database's own error, name %s in excludeTables. If repeats are expected, set duplicateParentRowHandling=firstRow or dependentWrites=allow."
                    .formatted(key.text(), work, key.table().name()))
            .losingTransaction();
      }
    }
  }

  @Override
  public void rolledBackTo(long position) {
    for (Sent sent : tables.values()) {
      sent.firstStored = sent.firstStored >= position ? 0 : sent.firstStored;
      sent.held.removeIf(held -> held >= position);
      if (sent.duplicate != null && sent.duplicate.position() >= position) {
        sent.duplicate = null;
        sent.rows = 0;
      }
    }
  }

  @Override
  public void transactionEnded(boolean committed) {
    tables.clear();
  }

  private Set<String> writtenBeside(TableId table) {
    Set<String> written = new LinkedHashSet<>(load.transaction().otherWork().targets());
    written.remove(table.name().toUpperCase(Locale.ROOT));
    tables.forEach(
        (other, sent) -> {
          if ((sent.firstStored > 0 || !sent.held.isEmpty()) && !other.equals(table)) {
            written.add(other.name());
          }
        });
    return written;
  }

  private Sent sent(TableId table) {
    return tables.computeIfAbsent(table, same -> new Sent());
  }
}
