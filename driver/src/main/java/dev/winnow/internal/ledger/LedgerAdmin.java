package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Dialect;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows and resets runs and checkpoints. It makes no table, and each statement must commit. */
public final class LedgerAdmin {
  /** A run. Its start is as the database gives it, in UTC. */
  public record RunLine(String name, SharedCount.Standing standing, String started) {}

  /**
   * A checkpoint.
   *
   * @param rows how many a restart passes over
   * @param lastCommit empty if there is none
   */
  public record CheckpointLine(String name, long rows, String started, String lastCommit) {}

  private final Backend session;
  private final LedgerTables tables;

  public LedgerAdmin(Backend session, Dialect dialect) throws DatabaseError {
    this.session = session;
    this.tables = LedgerTables.of(session, dialect);
  }

  public List<RunLine> runs() throws DatabaseError {
    return select(tables.runs(), Run.standings(tables).text(" ORDER BY r.name"))
        .map(row -> new RunLine(text(row, 4), Run.standing(row), text(row, 5)))
        .toList();
  }

  public List<CheckpointLine> checkpoints() throws DatabaseError {
    Sql query =
        Sql.of("SELECT c.name, SUM(p.row_count), c.created_at, MAX(p.written_at) FROM ")
            .text(tables.checkpoints().name() + " c LEFT JOIN " + tables.progress().name())
            .text(" p ON p.checkpoint_id = c.id GROUP BY c.name, c.created_at ORDER BY c.name");
    return select(tables.checkpoints(), query)
        .map(
            row ->
                new CheckpointLine(
                    text(row, 0), OwnTable.number(row.get(1)), text(row, 2), text(row, 3)))
        .toList();
  }

  /** Forgets a run's count and its stop. */
  public void resetRun(String name) throws DatabaseError {
    UUID id = LedgerTables.find(session, tables.runs(), name);
    if (id != null) {
      tables.runs().delete(session, "id = ?", id.toString());
      tables.counts().delete(session, "run_id = ?", id.toString());
      RunKeys.delete(session, tables.runs().dialect(), id.toString());
    }
  }

  /**
   * Forgets a checkpoint's progress, unless a connection holds it. Its receipts stay, as they tell
   * which of its rejects are final.
   */
  public void resetCheckpoint(String name, SideSessions sessions) throws DatabaseError {
    UUID id = LedgerTables.find(session, tables.checkpoints(), name);
    if (id != null) {
      new Checkpoint(tables, name, id).reset(session, sessions);
    }
  }

  private Stream<List<@Nullable Object>> select(OwnTable table, Sql query) throws DatabaseError {
    return table.exists(session) ? session.select(query).stream() : Stream.empty();
  }

  private static String text(List<@Nullable Object> row, int column) {
    return Objects.toString(row.get(column), "");
  }
}
