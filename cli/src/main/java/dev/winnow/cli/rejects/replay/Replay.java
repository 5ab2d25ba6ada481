package dev.winnow.cli.rejects.replay;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.RejectFileSource;
import dev.winnow.cli.rejects.source.RejectTableSource;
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
  private final DatabaseOptions database;
  private final ReplayRequest request;
  private final Terminal terminal;
  private final Options options;

  public Replay(DatabaseOptions database, ReplayRequest request, Terminal terminal) {
    this.database = database;
    this.request = request;
    this.terminal = terminal;
    this.options = database.options();
  }

  public void run() throws IOException, SQLException, DatabaseError {
    try (Connection plain = database.plain();
        RecordSpool spool = new RecordSpool(options.errorFields())) {
      Dialect dialect = DatabaseOptions.dialect(plain);
      Backend catalog = new JdbcBackend(plain, dialect);
      RecordScanner scanner =
          new RecordScanner(
              request,
              new Tables(catalog, dialect, options),
              new Commits(catalog, dialect),
              new UnreadValues(plain, dialect),
              spool,
              terminal);
      request.source().read(scanner);
      try (RemainingRecords remaining = leftovers(plain, dialect, spool);
          DefaultZone zone = new DefaultZone(scanner.zone());
          WinnowConnection connection = database.winnow(this::adjust)) {
        ReplayLog.ensure(catalog, dialect);
        Syntax syntax = dialect.syntax(catalog);
        zone.applyTo(connection, dialect);
        connection.setAutoCommit(false);
        ReplayOutcomes outcomes =
            new ReplayOutcomes(spool, options.errorFields(), terminal, request.source().name());
        try {
          new RecordSender(spool, outcomes, request, options)
              .run(connection, dialect, syntax, scanner);
          remaining.store(connection, scanner.entries());
        } catch (SQLException | IOException | RuntimeException failure) {
          throw rolledBack(connection, failure);
        }
        commit(connection);
        report(scanner.entries(), remaining);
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

  private RemainingRecords leftovers(Connection plain, Dialect dialect, RecordSpool spool)
      throws IOException, SQLException {
    if (request.source() instanceof RejectTableSource table) {
      if (request.output() != null) {
        throw Failure.wrongUse("A reject table is updated in place. Leave --output out.");
      }
      return new RemainingInTable(table, table.errorColumns(plain, dialect), spool);
    }
    return new RemainingInFile(
        ((RejectFileSource) request.source()).path(), request.output(), spool);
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

  private void report(List<ReplayEntry> entries, RemainingRecords remaining) throws IOException {
    String whereLeft =
        remaining.committed(entries.stream().filter(entry -> !entry.fate.done()).count());
    Map<ReplayStatus, Long> counts = new EnumMap<>(Map.of(ReplayStatus.LOADED, 0L));
    entries.forEach(entry -> counts.merge(entry.fate, 1L, Long::sum));
    List<List<?>> rows = new ArrayList<>();
    rows.add(List.of("Records", "Of " + request.source().name()));
    counts.forEach((fate, count) -> rows.add(List.of(count, fate.words)));
    terminal.table(rows);
    terminal.say(whereLeft);
  }
}
