package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.StatementWork;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a migration that has skipped a row from being noted as done, since it would never run
 * again. Many tools commit a migration's work before the note, so this outlasts a transaction.
 */
final class MigrationGuard implements Guard {
  private static final Set<String> HISTORIES =
      Set.of(
          "SCHEMA_MIGRATIONS",
          "DJANGO_MIGRATIONS",
          "ALEMBIC_VERSION",
          "KNEX_MIGRATIONS",
          "SEQUELIZEMETA",
          "SEQUELIZE_META",
          "GOOSE_DB_VERSION",
          "__DRIZZLE_MIGRATIONS",
          "__EFMIGRATIONSHISTORY");

  private final Subject load;
  private @Nullable SkippedRow uncommitted;
  private @Nullable SkippedRow committed;
  private @Nullable String writtenHistory;

  MigrationGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void rejected(Rejection rejection) {
    Options options = load.context().options();
    if ((uncommitted == null || rejection.row().position() < uncommitted.position())
        && !options.declared()
        && !options.allowsDependentWrites()) {
      uncommitted = SkippedRow.of(rejection, load.context());
    }
  }

  @Override
  public void beforeRows(TableRows rows) throws DatabaseError {
    if (TableRun.strict(rows)) {
      beforeInsert(rows.get(0).sent().insert());
    }
  }

  @Override
  public void beforeDirect(RowBatch rows) throws DatabaseError {
    if (rows.size() > 0) {
      beforeInsert(rows.row(0).insert());
    }
  }

  @Override
  public void beforeCommand(Command command) throws DatabaseError {
    StatementWork work = command.work();
    for (String table : work.targets()) {
      if (HISTORIES.contains(table)) {
        writtenHistory = table;
        if (command.strictInserts() > 0 || work.dependentTargets().contains(table)) {
          refuseAfterCommit(table);
        }
      }
    }
  }

  /** A tool reads its history before it migrates, so what was skipped until then is not its own. */
  @Override
  public void beforeRead(Command query) {
    if (committed != null && mayNameHistory(query.sql())) {
      List<String> words = Mentions.outsideStrings(query.sql(), query.syntax()).tokens();
      committed = words.stream().anyMatch(HISTORIES::contains) ? null : committed;
    }
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    if (uncommitted != null && writtenHistory != null) {
      throw refusal(uncommitted, writtenHistory, "The transaction was rolled back")
          .losingTransaction();
    }
  }

  @Override
  public void rolledBackTo(long position) {
    uncommitted = uncommitted != null && uncommitted.position() >= position ? null : uncommitted;
  }

  @Override
  public void transactionEnded(boolean wasCommitted) {
    committed = committed == null && wasCommitted ? uncommitted : committed;
    uncommitted = null;
    writtenHistory = null;
  }

  @Override
  public void borrowingEnded() {
    committed = null;
    writtenHistory = null;
  }

  private void beforeInsert(InsertShape insert) throws DatabaseError {
    String table = StatementWork.name(insert.table());
    if (HISTORIES.contains(table)) {
      writtenHistory = table;
      // A dump restores the history too, but unlike the tools it names no columns.
      if (insert.columns() != null) {
        refuseAfterCommit(table);
      }
    }
  }

  private void refuseAfterCommit(String history) throws DatabaseError {
    if (committed != null && !load.context().options().allowsDependentWrites()) {
      throw refusal(committed, history, "What the migration has committed stays");
    }
  }

  private static boolean mayNameHistory(String sql) {
    return Stream.of("MIGRATIONS", "VERSION", "META").anyMatch(part -> Mentions.spells(sql, part));
  }

  private static DatabaseError refusal(SkippedRow row, String history, String result) {
    return DatabaseError.refused(
        "Winnow left out %s, so it does not let %s note the migration as done. %s. Mend the row, and migrate with tolerate=none or on the database itself."
            .formatted(row.text(), history, result));
  }
}
