package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.skipped.SkippedKeys.Standing;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One writer's part in a named run. Each of its statements commits, so no lock outlasts one. */
public final class Run implements SharedCount {
  private static final String OF_WRITER = "run_id = ? AND writer_id = ?";

  private final String name;
  private final Dialect dialect;
  private final SideSession side;
  private final @Nullable Window window;
  private final @Nullable Checkpoint checkpoint;
  private String writer;
  private long slotExpiry;
  private @Nullable LedgerTables tables;
  private @Nullable String id;
  private long errors;
  private long rows;
  private long storedErrors;
  private long storedRows;
  private boolean listed;

  /**
   * A checkpoint is one writer however often it restarts, so that a restart replaces its counts.
   * Under a window every try counts, and each slot has writers of its own.
   */
  public Run(
      String name,
      Dialect dialect,
      SideSession side,
      @Nullable Checkpoint checkpoint,
      @Nullable Window window) {
    this.name = name;
    this.dialect = dialect;
    this.side = side;
    this.window = window;
    this.checkpoint = window == null ? checkpoint : null;
    this.writer = checkpoint == null ? UUID.randomUUID().toString() : checkpoint.id();
  }

  /** Makes the run and its tables, in a session that is outside any transaction. */
  public static void make(Backend session, Dialect dialect, String name) throws DatabaseError {
    LedgerTables.of(session, dialect).run(session, name);
    RunKeys.table(session, dialect).ensure(session);
  }

  /** The keys that the run's writers have skipped. */
  public RunKeys keys() {
    return new RunKeys(name, dialect, side, window);
  }

  /** It differs from that of an earlier run of this name. Null before the first {@link #sync}. */
  public @Nullable String id() {
    return id;
  }

  @Override
  public void add(long moreErrors, long moreRows) {
    errors = Math.max(0, errors + moreErrors);
    rows = Math.max(0, rows + moreRows);
  }

  @Override
  public Standing sync(@Nullable String stopReason) throws DatabaseError {
    return side.run("keep the count of run " + name, session -> sync(session, stopReason));
  }

  private Standing sync(Backend session, @Nullable String stopReason) throws DatabaseError {
    LedgerTables ledger = tables == null ? LedgerTables.of(session, dialect) : tables;
    tables = ledger;
    while (true) {
      String run = id == null ? join(session, ledger) : id;
      if (window != null) {
        slide(session, ledger, run, window);
      }
      long earlierErrors = storedErrors;
      long earlierRows = storedRows;
      storeCounts(session, ledger.counts(), run);
      if (stopReason != null) {
        String stop =
            "stop_reason = ?, stopped_at = ? WHERE stop_reason IS NULL AND name = ? AND id = ?";
        ledger.runs().update(session, stop, stopReason, OwnTable.time(Instant.now()), name, run);
      }
      List<List<@Nullable Object>> found =
          session.select(standings(ledger).text(" WHERE r.name = ").parameter(name));
      if (!found.isEmpty() && run.equals(found.get(0).get(3))) {
        return standing(found.get(0));
      }
      // The run was reset, and a new one of its name starts with what is new.
      add(-earlierErrors, -earlierRows);
      id = null;
    }
  }

  /** The query for each run's standing, then its id, name and start. */
  static Sql standings(LedgerTables ledger) {
    String ofRun = " FROM " + ledger.counts().name() + " c WHERE c.run_id = r.id), ";
    return Sql.of("SELECT (SELECT SUM(c.error_count)" + ofRun + "(SELECT SUM(c.row_count)" + ofRun)
        .text("r.stop_reason, r.id, r.name, r.created_at FROM " + ledger.runs().name() + " r");
  }

  static Standing standing(List<@Nullable Object> row) {
    return new Standing(
        OwnTable.number(row.get(0)), OwnTable.number(row.get(1)), (String) row.get(2));
  }

  /** A checkpoint starts from what it has committed, whatever a failed try had counted. */
  private String join(Backend session, LedgerTables ledger) throws DatabaseError {
    String run = ledger.run(session, name).toString();
    listed = false;
    // A run that has stopped keeps the count that stopped it.
    if (checkpoint != null && ledger.runs().has(session, "id = ? AND stop_reason IS NULL", run)) {
      listed = ledger.counts().has(session, OF_WRITER, run, writer);
      for (Receipts.Receipt receipt : checkpoint.receipts(session).all()) {
        if (run.equals(receipt.run())) {
          add(receipt.errors(), receipt.rows());
        }
      }
    }
    storedErrors = listed ? -1 : 0;
    storedRows = 0;
    id = run;
    return run;
  }

  /** At the start of a slot, forgets what has aged out, and becomes a new writer. */
  private void slide(Backend session, LedgerTables ledger, String run, Window over)
      throws DatabaseError {
    long now = System.currentTimeMillis();
    long expiry = over.expiry(now);
    if (expiry == slotExpiry) {
      return;
    }
    ledger
        .counts()
        .delete(
            session, "run_id = ? AND writer_id > ? AND writer_id < ?", run, slot(0), slot(now + 1));
    ledger
        .runs()
        .update(
            session,
            "stop_reason = NULL, stopped_at = NULL WHERE name = ? AND stopped_at < ?",
            name,
            OwnTable.time(Instant.ofEpochMilli(over.oldest(now))));
    add(-storedErrors, -storedRows);
    storedErrors = 0;
    storedRows = 0;
    listed = false;
    writer = slot(expiry) + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    slotExpiry = expiry;
  }

  /** How the ids of a slot's writers start. They sort by time, and after every UUID. */
  private static String slot(long expiry) {
    return String.format(Locale.ROOT, "w%015d", expiry);
  }

  private void storeCounts(Backend session, OwnTable counts, String run) throws DatabaseError {
    if (errors == storedErrors && rows == storedRows) {
      return;
    }
    if (listed || counts.has(session, OF_WRITER, run, writer)) {
      counts.update(
          session, "error_count = ?, row_count = ? WHERE " + OF_WRITER, errors, rows, run, writer);
    } else {
      counts.insertRow(session, run, writer, errors, rows);
    }
    listed = true;
    storedErrors = errors;
    storedRows = rows;
  }
}
