package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.loader.SpillFile;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.rejects.source.RejectFileSource;
import dev.winnow.cli.rejects.source.RejectState;
import dev.winnow.cli.rejects.source.RejectStates;
import dev.winnow.cli.rejects.source.RejectTableSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.LoadConnection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One replay: reads the source, sends its rows in one transaction, and reports.
 *
 * <p>The same transaction notes each loaded record in the {@link ReplayLog}, so none is loaded
 * twice, and the records that remain are durable before it commits, so none is lost.
 */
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

  /** Says how many records it has loaded. */
  public long run() throws IOException, SQLException, DatabaseError {
    try (DirectConnection direct = database.connect();
        SpillFile file = new SpillFile();
        RejectStates states = new RejectStates(request.source(), request::mends)) {
      RecordSpool spool = new RecordSpool(file, options.errorFields());
      RecordScanner scanner = new RecordScanner(request, states, direct, options, spool, terminal);
      request.source().read(scanner);
      if (request.recycles()
          && scanner.entries().stream()
              .noneMatch(entry -> entry.status() == ReplayStatus.PENDING)) {
        return 0;
      }
      scanner.requireOwnDatabase();
      requireRecordsOfSheets();
      try (RemainingRecords remaining = remaining(direct, spool);
          DefaultZone zone = new DefaultZone(scanner.zone());
          LoadConnection connection =
              LoadConnection.over(direct.openAnother(), adjustedOptions())) {
        ReplayLog log = new ReplayLog(direct, connection);
        zone.applyTo(connection.jdbc(), direct.dialect());
        SessionSettings settings = new SessionSettings(connection);
        connection.jdbc().setAutoCommit(false);
        Set<TargetTable> stated;
        try {
          stated = send(scanner, states, spool, connection, log, settings);
          closeWithTheirRows(
              scanner.entries(), states, entry -> entry.status() == ReplayStatus.SUPERSEDED);
          remaining.store(connection.jdbc(), scanner.entries());
        } catch (SQLException | DatabaseError | IOException | RuntimeException failure) {
          connection.rollBackAfter(failure);
          throw storedNothing(failure);
        }
        commit(connection.jdbc());
        stated.forEach(table -> table.moveGenerator(connection.direct(), terminal::warn));
        report(scanner.entries(), remaining);
        noteLoaded(scanner.entries(), states);
        return scanner.entries().stream()
            .filter(entry -> entry.status() == ReplayStatus.LOADED)
            .count();
      }
    }
  }

  /** A row is loaded once, by whichever of its records, so its others are closed with that one. */
  private static void closeWithTheirRows(
      List<ReplayEntry> entries, RejectStates states, Predicate<ReplayEntry> others) {
    Set<Long> loaded =
        entries.stream()
            .filter(entry -> entry.status().done())
            .map(entry -> states.row(entry.id()))
            .collect(Collectors.toSet());
    entries.stream()
        .filter(entry -> !entry.status().done() && loaded.contains(states.row(entry.id())))
        .filter(others)
        .forEach(entry -> entry.recordAnew(ReplayStatus.LOADED_AS_ANOTHER, -1));
  }

  private void requireRecordsOfSheets() {
    List<String> lacking = request.mended() == null ? List.of() : request.mended().withoutRecord();
    // A table has lost the records that an earlier replay has loaded.
    if (!lacking.isEmpty() && request.source() instanceof RejectFileSource) {
      throw Failure.fatal(
          "%s has no record for %s, the first on %s. Name the reject file that was exported, and the spreadsheet with --mended. Nothing was sent."
              .formatted(
                  request.source().name(),
                  Terminal.counted(lacking.size(), "row"),
                  lacking.get(0)));
    }
    if (!lacking.isEmpty()) {
      terminal.warn(
          "%s has no record for %s, which an earlier replay may have loaded."
              .formatted(request.source().name(), Terminal.counted(lacking.size(), "row")));
    }
  }

  /**
   * The database has the last word, so what a kill keeps from being noted is noted by the next
   * replay.
   */
  private void noteLoaded(List<ReplayEntry> entries, RejectStates states) {
    List<String> ids =
        entries.stream()
            .filter(entry -> entry.status().done() && !states.isLoaded(entry.id()))
            .map(ReplayEntry::id)
            .toList();
    try {
      if (request.source() instanceof RejectFileSource file && file.exists()) {
        file.setState(RejectState.LOADED, ids);
      }
    } catch (IOException failure) {
      terminal.warn(
          "The loaded records will still show as open: " + Failure.of(failure).getMessage());
    }
  }

  /** Gives the tables whose generated keys were stated. */
  private Set<TargetTable> send(
      RecordScanner scanner,
      RejectStates states,
      RecordSpool spool,
      LoadConnection connection,
      ReplayLog log,
      SessionSettings settings)
      throws IOException, SQLException, DatabaseError {
    log.lock();
    List<ReplayEntry> loadedEarlier = log.readLoaded(scanner.entries());
    closeWithTheirRows(scanner.entries(), states, entry -> states.isLoaded(entry.id()));
    ReplayOutcomes outcomes = new ReplayOutcomes(spool, options, terminal, request.source().name());
    scanner.obstacles().forEach(outcomes::keep);
    // Those that are not sent take part too, as they must learn of a parent's failure.
    List<ReplayEntry> open =
        scanner.entries().stream()
            .filter(entry -> entry.matched() && entry.newKeys() == null)
            .filter(entry -> entry.status() != ReplayStatus.REPEAT)
            .toList();
    KeyIndex index = new KeyIndex(scanner.entries(), loadedEarlier);
    ParentMatcher matcher =
        new ParentMatcher(
            index, outcomes, connection.direct().dialect(), request.joinStoredParents());
    for (ReplayEntry entry : open) {
      try {
        matcher.matchParents(entry, spool.record(entry));
      } catch (UnsendableRecord why) {
        outcomes.keep(entry, why);
      }
    }
    RecordSender sender = new RecordSender(connection, spool, outcomes, settings, request);
    sender.sendAll(open);
    log.write(open);
    return sender.withStatedIdentity();
  }

  /** The load's own URL may be given, but a replay is no part of its run or its checkpoint. */
  private Options adjustedOptions() {
    Map<String, String> given = database.givenOptions();
    given.keySet().removeAll(List.of("run", "checkpoint", "rejectTable", "warnings", "tolerate"));
    // These rows were all bad once, so that they still are is no sign of a mistake in the whole
    // load.
    if (request.recycles()) {
      given
          .keySet()
          .removeAll(
              List.of(
                  "stopOnErrors",
                  "maxErrorPercent",
                  "minRowsForPercent",
                  "duplicateParentRowHandling"));
    }
    if (!options.limitNamed() || request.recycles()) {
      given.put("stopOnErrors", "0");
    }
    // Parents go first, so no row need wait for one.
    if (options.orphans() == Options.Orphans.HOLD || options.orphans() == Options.Orphans.FAIL) {
      given.remove("orphanRowHandling");
    }
    // A reject may be older than the stored row, whose values it must not replace.
    if (!request.includeRepeats()
        && "lastRow".equalsIgnoreCase(given.get("duplicateParentRowHandling"))) {
      given.remove("duplicateParentRowHandling");
    }
    given.put("hierarchyEnd", "commit");
    given.put("onStop", "rollback");
    return DatabaseOptions.parse(given);
  }

  private RemainingRecords remaining(DirectConnection connection, RecordSpool spool)
      throws IOException, SQLException {
    if (request.source() instanceof RejectTableSource table) {
      if (request.output() != null) {
        throw Failure.wrongUse("A reject table is updated in place. Leave --output out.");
      }
      return new RemainingInTable(table, connection, spool);
    }
    if (request.recycles()) {
      return RemainingRecords.IN_SOURCE;
    }
    return new RemainingInFile(
        ((RejectFileSource) request.source()).path(), request.output(), spool);
  }

  private static Failure storedNothing(Exception failure) {
    if (LoadConnection.isStop(failure)) {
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
          "The commit failed: %s\nReplay the same source again. That is safe even if the rows were stored."
              .formatted(failure.getMessage()));
    }
  }

  private void report(List<ReplayEntry> entries, RemainingRecords remaining) throws IOException {
    String whereLeft =
        remaining.committed(entries.stream().filter(entry -> entry.status().left()).count());
    Map<ReplayStatus, Long> counts = new EnumMap<>(Map.of(ReplayStatus.LOADED, 0L));
    entries.forEach(entry -> counts.merge(entry.status(), 1L, Long::sum));
    List<List<?>> rows = new ArrayList<>();
    rows.add(List.of("Records", "Of " + request.source().name()));
    counts.forEach((status, count) -> rows.add(List.of(count, status.words)));
    terminal.table(rows);
    terminal.say(whereLeft);
  }
}
