package dev.winnow.cli.replay;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.Failure;
import dev.winnow.cli.Target;
import dev.winnow.cli.Terminal;
import dev.winnow.cli.records.FileSource;
import dev.winnow.cli.records.TableSource;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.sql.Syntax;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One replay: reads the source, sends its rows in one transaction, and reports. */
public final class Replay {
  private final Target target;
  private final Request request;
  private final Terminal terminal;
  private final Options options;

  public Replay(Target target, Request request, Terminal terminal) {
    this.target = target;
    this.request = request;
    this.terminal = terminal;
    this.options = target.options();
  }

  public void run() throws IOException, SQLException, DatabaseError {
    try (Connection plain = target.plain();
        Spool spool = new Spool(options.errorFields())) {
      Dialect dialect = Target.dialect(plain);
      Backend catalog = new JdbcBackend(plain, dialect);
      Intake intake =
          new Intake(
              request,
              new Tables(catalog, dialect, options),
              new Commits(catalog, dialect),
              new Mending(plain, dialect),
              spool,
              terminal);
      request.source().read(intake);
      try (Leftovers leftovers = leftovers(plain, dialect, spool);
          LoadZone zone = new LoadZone(intake.zone());
          WinnowConnection connection = target.winnow(this::adjust)) {
        Marks.ensure(catalog, dialect);
        Syntax syntax = dialect.syntax(catalog);
        zone.applyTo(connection, dialect);
        connection.setAutoCommit(false);
        Verdicts verdicts =
            new Verdicts(spool, options.errorFields(), terminal, request.source().name());
        try {
          new Delivery(spool, verdicts, request, options).run(connection, dialect, syntax, intake);
          leftovers.store(connection, intake.entries());
        } catch (SQLException | IOException | RuntimeException failure) {
          throw rolledBack(connection, failure);
        }
        commit(connection);
        report(intake.entries(), leftovers);
      }
    }
  }

  /** The load's own URL may be given, but a replay is no part of its run or its checkpoint. */
  private void adjust(Map<String, String> options) {
    options.keySet().removeAll(List.of("run", "checkpoint", "rejectTable", "warnings"));
    // Parents go first, so no row need wait for one.
    if ("hold".equalsIgnoreCase(options.get("orphanRowHandling"))) {
      options.remove("orphanRowHandling");
    }
    // A reject may be older than the stored row, whose values it must not replace.
    if (!request.includeRepeats()
        && "lastRow".equalsIgnoreCase(options.get("duplicateParentRowHandling"))) {
      options.remove("duplicateParentRowHandling");
    }
    options.put("hierarchyEnd", "commit");
    options.put("onStop", "rollback");
  }

  private Leftovers leftovers(Connection plain, Dialect dialect, Spool spool)
      throws IOException, SQLException {
    if (request.source() instanceof TableSource table) {
      if (request.output() != null) {
        throw Failure.wrongUse("A reject table is updated in place. Leave --output out.");
      }
      return new TableLeftovers(table, table.errorColumns(plain, dialect), spool);
    }
    return new FileLeftovers(((FileSource) request.source()).path(), request.output(), spool);
  }

  private static Failure rolledBack(Connection connection, Exception failure) {
    try {
      connection.rollback();
    } catch (SQLException endsWithTheConnection) {
      failure.addSuppressed(endsWithTheConnection);
    }
    if (failure instanceof SQLException error && SqlStates.STOPPED.equals(error.getSQLState())) {
      return Failure.stopped(
          "More rows failed than the limit allows, so the replay stored nothing. Without a limit it loads the good rows and records the others.");
    }
    return failure instanceof Failure own
        ? own
        : Failure.fatal("The replay stored nothing: " + Failure.of(failure).getMessage());
  }

  private static void commit(Connection connection) {
    try {
      connection.commit();
    } catch (SQLException failure) {
      throw Failure.fatal(
          "The commit failed: "
              + failure.getMessage()
              + "\nReplay the same source again. That is safe even if the rows were stored.");
    }
  }

  private void report(List<Entry> entries, Leftovers leftovers) throws IOException {
    String whereLeft =
        leftovers.committed(entries.stream().filter(entry -> !entry.fate.done()).count());
    Map<Fate, Long> counts = new EnumMap<>(Map.of(Fate.LOADED, 0L));
    entries.forEach(entry -> counts.merge(entry.fate, 1L, Long::sum));
    List<List<?>> rows = new ArrayList<>();
    rows.add(List.of("Records", "Of " + request.source().name()));
    counts.forEach((fate, count) -> rows.add(List.of(count, fate.words)));
    terminal.table(rows);
    terminal.say(whereLeft);
  }
}
