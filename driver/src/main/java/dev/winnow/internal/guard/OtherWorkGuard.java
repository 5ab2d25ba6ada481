package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.engine.OtherWork;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.StatementWork;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a skipped row from committing beside other work, unless a load was declared. Nothing has
 * told such a program that a row can be missing, so its other writes may count on every one.
 */
final class OtherWorkGuard implements Guard {
  // An insert here says that a migration has run to its end, and it is never run again.
  private static final Set<String> MIGRATION_HISTORIES =
      Set.of(
          "SCHEMA_MIGRATIONS",
          "DJANGO_MIGRATIONS",
          "ALEMBIC_VERSION",
          "KNEX_MIGRATIONS",
          "SEQUELIZEMETA",
          "GOOSE_DB_VERSION",
          "__DRIZZLE_MIGRATIONS",
          "__EFMIGRATIONSHISTORY");

  private final Subject load;
  private final Set<String> histories = new HashSet<>(0);
  private @Nullable SkippedRow first;

  OtherWorkGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void rejected(Rejection rejection) {
    Options options = load.context().options();
    if ((first == null || rejection.row().position() < first.position())
        && !options.declared()
        && !options.allowsDependentWrites()) {
      first = SkippedRow.of(rejection, load.context());
    }
  }

  @Override
  public void afterRows(List<TableRow> rows) {
    if (TableRun.strict(rows)) {
      String table = rows.get(0).table().id().name().toUpperCase(Locale.ROOT);
      if (MIGRATION_HISTORIES.contains(table)) {
        histories.add(table);
      }
    }
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    String work = first == null ? null : describe(dependentTargets(), load);
    if (first != null && work != null) {
      throw DatabaseError.refused(
              "Winnow left out %s, and the transaction also %s, which may count on that row. So it was rolled back. If this work is a load, declare it with a limit such as stopOnErrors=100, in a scope or the URL. If it is not, set tolerate=none."
                  .formatted(first.text(), work))
          .losingTransaction();
    }
  }

  @Override
  public void rolledBackTo(long position) {
    first = first != null && first.position() >= position ? null : first;
  }

  @Override
  public void transactionEnded(boolean committed) {
    first = null;
    histories.clear();
  }

  private Set<String> dependentTargets() {
    OtherWork other = load.transaction().otherWork();
    Set<String> tables = new LinkedHashSet<>(other.dependentTargets());
    other.targets().stream().filter(MIGRATION_HISTORIES::contains).forEach(tables::add);
    tables.addAll(histories);
    return tables;
  }

  /** Words a write to one of these tables, or else a call that may write; null if there is none. */
  static @Nullable String describe(Set<String> tables, Subject load) throws DatabaseError {
    if (!tables.isEmpty()) {
      String table = tables.iterator().next();
      return table.equals(StatementWork.UNKNOWN) ? "holds another write" : "writes to " + table;
    }
    String function = load.transaction().otherWork().userFunction(load.context().probes());
    return function == null ? null : "calls the function " + function;
  }
}
