package dev.winnow.cli.load;

import dev.winnow.RejectKind;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.rejects.replay.RecordedWork;
import dev.winnow.cli.rejects.replay.Replay;
import dev.winnow.cli.rejects.replay.ReplayRequest;
import dev.winnow.cli.rejects.source.RejectFileSource;
import dev.winnow.cli.rejects.source.RejectHistory;
import dev.winnow.cli.rejects.source.RejectSource;
import dev.winnow.cli.rejects.source.RejectState;
import dev.winnow.cli.rejects.source.RejectStates;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.reject.CommitStatus;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What a load does for its rejects once it has committed. A failure here takes no row back, so it
 * is only a note.
 *
 * @param given the load's options for the driver
 */
record PastRejects(DatabaseOptions database, Map<String, String> given, Consumer<String> notes) {
  /**
   * Tells later reports how many rows the rejects were among. A load without any leaves no file
   * behind.
   */
  void noteLoad(LoadResult result, Instant start) {
    if (source() instanceof RejectFileSource file && Files.isRegularFile(file.path())) {
      List<RejectHistory.TableCounts> tables =
          result.tables().stream()
              .map(
                  table ->
                      new RejectHistory.TableCounts(
                          table.name(),
                          table.inputs(),
                          table.read(),
                          table.written(),
                          table.rejected()))
              .toList();
      try {
        file.history()
            .add(new RejectHistory.Load(start, database.shownUrl(), result.stopped(), tables));
      } catch (IOException failure) {
        notes.accept("Reports will not show this load: " + Failure.of(failure).getMessage());
      }
    }
  }

  /**
   * Tries the earlier loads' open rejects of these tables and their descendants, and says how many
   * it has loaded.
   */
  long recycle(List<TargetTable> tables, Instant start) {
    RejectSource source = source();
    Map<String, String> options = new HashMap<>(given);
    options.keySet().removeAll(List.of("checkpoint", "run"));
    try {
      if (!source.exists()) {
        return 0;
      }
      Set<TableId> family = family(tables);
      // A duplicate would only be one again, and a hierarchy that was skipped must stay whole.
      Predicate<StoredReject> wanted =
          reject ->
              isOf(family, reject)
                  && reject.kind() != RejectKind.ROLLED_BACK
                  && reject.faults().stream()
                      .noneMatch(fault -> fault.code().equals(ErrorCode.DUPLICATE_KEY.name()))
                  && reject.isBefore(start);
      PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
      return new Replay(
              database.with(options),
              ReplayRequest.recycling(source, wanted),
              new Terminal(nowhere, nowhere))
          .run();
    } catch (IOException | SQLException | DatabaseError | Failure failure) {
      notes.accept(
          "The load is stored, but its earlier rejects could not be recycled. 'winnow rejects replay' says why.");
      return 0;
    }
  }

  /**
   * Dismisses the earlier rejects that a finished load has made void: those of the tables that it
   * has replaced, and those of its checkpoint that did not commit, whose rows have come again.
   */
  void close(List<TargetTable> replaced, Instant start) {
    String checkpoint = given.getOrDefault("checkpoint", "");
    RejectSource source = source();
    try {
      if ((replaced.isEmpty() && checkpoint.isEmpty()) || !source.exists()) {
        return;
      }
      Set<TableId> ids =
          replaced.stream().map(table -> table.table().target()).collect(Collectors.toSet());
      List<String> closed = new ArrayList<>();
      try (DirectConnection connection = database.connect()) {
        RecordedWork work = new RecordedWork(connection);
        source.read(
            new RejectSource.Reader() {
              @Override
              public void record(StoredReject reject) {
                boolean sentAgain =
                    !checkpoint.isEmpty() && checkpoint.equals(reject.text("checkpoint"));
                if (reject.isBefore(start)
                    && !work.foreign(reject)
                    && (isOf(ids, reject)
                        || (sentAgain && work.commitStatus(reject) != CommitStatus.COMMITTED))) {
                  closed.add(reject.text("id"));
                }
              }

              @Override
              public void unreadable(String complaint, byte[] line) {
                // The commands that show rejects tell of it.
              }
            });
      }
      if (closed.isEmpty()) {
        return;
      }
      try (RejectStates states = new RejectStates(source, reject -> false)) {
        closed.removeIf(id -> id.isEmpty() || states.isLoaded(id));
      }
      source.setState(RejectState.DISMISSED, closed);
    } catch (IOException | SQLException | DatabaseError | Failure failure) {
      notes.accept(
          "Earlier rejects that this load has made void are still open. Give them up with 'winnow rejects dismiss'.");
    }
  }

  private static boolean isOf(Set<TableId> tables, StoredReject reject) {
    String schema = reject.text("schema");
    return tables.stream()
        .anyMatch(
            id ->
                id.name().equals(reject.table())
                    && (schema.isEmpty() || id.schema().equals(schema)));
  }

  private Set<TableId> family(List<TargetTable> tables) throws SQLException, DatabaseError {
    Set<TableId> family = new HashSet<>();
    Deque<Table> left =
        tables.stream().map(TargetTable::table).collect(Collectors.toCollection(ArrayDeque::new));
    try (DirectConnection connection = database.connect()) {
      Schema schema = connection.schema(DatabaseOptions.parse(given));
      for (Table table = left.poll(); table != null; table = left.poll()) {
        for (Link link : family.add(table.target()) ? table.incoming() : List.<Link>of()) {
          Optional.ofNullable(schema.table(link.child().table())).ifPresent(left::add);
        }
      }
    }
    return family;
  }

  private RejectSource source() {
    return RejectSource.of(database, DatabaseOptions.parse(given));
  }
}
