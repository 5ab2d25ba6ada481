package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.loader.BatchInserter;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.RowLoader;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.internal.wrapper.PreparedInsert;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sends entries through the loader, parents first, until each has its outcome.
 *
 * <p>An edited record can spoil its whole statement, which is no bad row to the driver. Such a
 * batch is undone and sent again in halves, until the record stands alone. The driver's count of
 * errors outlives that undoing, so a row that it has rejected is never sent a second time.
 */
final class RecordSender implements RowLoader.BatchHandler {
  private static final int MAX_REASON_LENGTH = 200;
  private static final Set<Column.Type> COMPARABLE =
      Set.of(
          Column.Type.INTEGER,
          Column.Type.DECIMAL,
          Column.Type.TEXT,
          Column.Type.PADDED_TEXT,
          Column.Type.UUID,
          Column.Type.DATE);

  private final LoadConnection connection;
  private final RecordSpool spool;
  private final ReplayOutcomes outcomes;
  private final RowRebuilder rebuilder;
  private final SessionSettings settings;
  private final boolean joinStoredParents;
  private final boolean recycles;
  private final Map<Optional<RowSource.Update>, RowSource.Feed> feeds = new HashMap<>();
  // A row's source has its place in this list for the number of its record.
  private final List<ReplayEntry> sent = new ArrayList<>();
  private final Set<TargetTable> withStatedIdentity = new HashSet<>();
  private final Map<ReplayEntry, RowRebuilder.Rebuilt> unsettled = new HashMap<>();

  RecordSender(
      LoadConnection connection,
      RecordSpool spool,
      ReplayOutcomes outcomes,
      SessionSettings settings,
      ReplayRequest request) {
    this.settings = settings;
    this.connection = connection;
    this.spool = spool;
    this.outcomes = outcomes;
    this.rebuilder = new RowRebuilder(connection, request.runExpressions());
    this.joinStoredParents = request.joinStoredParents();
    this.recycles = request.recycles();
  }

  void sendAll(List<ReplayEntry> entries) throws IOException, SQLException {
    connection.redirectRejects(
        reject -> outcomes.rejected(entry(LoadConnection.sourceOf(reject)), reject));
    try (RowLoader loader = new RowLoader(connection, this)) {
      List<List<ReplayEntry>> waves = new ArrayList<>();
      settings.parts(entries).forEach(part -> waves.addAll(SendOrder.waves(part)));
      for (List<ReplayEntry> wave : waves) {
        for (ReplayEntry entry : wave) {
          List<Link> broken = entry.linksToRejected(joinStoredParents);
          if (!broken.isEmpty()) {
            outcomes.orphaned(entry, broken);
          } else if (entry.status() == ReplayStatus.PENDING) {
            add(entry, loader);
          }
        }
        loader.flush();
      }
    }
    connection.completeHierarchies();
    entries.forEach(entry -> entry.requireParentsLoaded(joinStoredParents));
  }

  Set<TargetTable> withStatedIdentity() {
    return withStatedIdentity;
  }

  @Override
  public void send(List<InputRow> batch, BatchInserter inserter) throws SQLException {
    Savepoint before = connection.jdbc().setSavepoint();
    // The records say better than the driver can which rows depend on a rejected one.
    connection.forgetRejectedParents();
    PreparedInsert.Result result;
    try {
      result = inserter.insert(batch).orThrow();
    } catch (SQLException failure) {
      undo(before, failure);
      isolate(batch, inserter, failure);
      return;
    }
    connection.jdbc().releaseSavepoint(before);
    for (int i = 0; i < batch.size(); i++) {
      ReplayEntry entry = entry(batch.get(i).source());
      RowRebuilder.Rebuilt row = Objects.requireNonNull(unsettled.remove(entry));
      Map<String, RecordedValue> keys = row.newKeys();
      if (entry.status() == ReplayStatus.PENDING) {
        result.keys(i).forEach((column, key) -> keys.put(column, RecordedValue.of(key)));
      }
      RowSource.Update rule = batch.get(i).source().feed().update();
      boolean passedOver = (row.upsert() || rule != null) && result.changedNothing(i);
      if (passedOver && rule != null && !isUnique(rule.key(), entry)) {
        outcomes.keep(
            entry,
            new UnsendableRecord(
                "it has no key, and a row like it is stored. Replay it if it is another."));
        continue;
      }
      Column identity = entry.target().table().identity();
      if (identity != null && row.shape().position(identity) >= 0) {
        withStatedIdentity.add(entry.target());
      }
      entry.sent(
          passedOver || result.passedOver(i) ? ReplayStatus.UNCHANGED : ReplayStatus.LOADED, keys);
    }
  }

  private void add(ReplayEntry entry, RowLoader loader) throws IOException, SQLException {
    try {
      Map<String, RecordedValue> inherited = entry.inheritedKeys(joinStoredParents);
      StoredReject reject = spool.record(entry);
      RowRebuilder.Rebuilt row =
          rebuilder.of(
              RecordedRow.of(reject, entry.target()), reject.json().path("upsert"), inherited);
      settings.requirePossible(entry);
      if (!settings.fit(entry)) {
        loader.endRound();
        settings.changeFor(entry);
      }
      RowSource source =
          new RowSource(
              feeds.computeIfAbsent(
                  Optional.ofNullable(update(reject, entry)),
                  rule -> new RowSource.Feed("", rule.orElse(null))),
              sent.size(),
              0,
              null,
              List.of());
      sent.add(entry);
      unsettled.put(entry, row);
      loader.add(
          new InputRow(
              row.shape(),
              row.values().toArray(),
              source,
              List.of(),
              spool.file().size(entry.stored())));
    } catch (UnsendableRecord why) {
      outcomes.keep(entry, why);
    }
  }

  /**
   * A recycled row is older than any that is stored, so it changes none. If it equals one, it has
   * come again since.
   */
  private RowSource.@Nullable Update update(StoredReject reject, ReplayEntry entry)
      throws UnsendableRecord {
    RowSource.Update recorded = reject.update();
    if (recycles && reject.json().path("upsert").isObject()) {
      throw new UnsendableRecord(
          "its upsert clause could replace newer values. Replay it if it should.");
    }
    if (recorded == null) {
      return recycles ? keepingStored(reject, entry.target().table()) : null;
    }
    if (!isUnique(recorded.key(), entry)) {
      throw new UnsendableRecord(
          "the update_key of its source is no unique key of its table. Correct or remove it.");
    }
    return recycles ? new RowSource.Update(recorded.key(), List.of()) : recorded;
  }

  /** Finds the stored row by a key that the row states, or else by all its values. */
  private static RowSource.@Nullable Update keepingStored(StoredReject reject, Table table) {
    List<String> stated =
        reject
            .row()
            .propertyStream()
            .filter(cell -> !cell.getValue().isNull())
            .map(Map.Entry::getKey)
            .toList();
    List<String> key =
        table.uniqueKeys().stream()
            .map(unique -> unique.space().names())
            .filter(stated::containsAll)
            .findFirst()
            .orElseGet(
                () ->
                    table.space(stated).columns().stream()
                        .filter(column -> COMPARABLE.contains(column.type()))
                        .map(Column::name)
                        .toList());
    return key.isEmpty() ? null : new RowSource.Update(key, List.of());
  }

  private static boolean isUnique(List<String> columns, ReplayEntry entry) {
    return entry.target().table().uniqueKeys().stream()
        .anyMatch(key -> key.space().names().equals(columns));
  }

  private void undo(Savepoint before, SQLException failure) throws SQLException {
    if (!connection.isStatementFault(failure)) {
      throw failure;
    }
    try {
      connection.undo(before);
    } catch (SQLException transactionLost) {
      failure.addSuppressed(transactionLost);
      throw failure;
    }
  }

  private void isolate(List<InputRow> undone, BatchInserter inserter, SQLException failure)
      throws SQLException {
    List<InputRow> again =
        undone.stream()
            .filter(row -> entry(row.source()).status() != ReplayStatus.REJECTED)
            .toList();
    again.forEach(row -> entry(row.source()).recordAnew(ReplayStatus.PENDING, -1));
    if (undone.size() == 1) {
      String reason = Failure.firstLine(failure);
      outcomes.keep(
          entry(undone.get(0).source()),
          new UnsendableRecord(
              "the database will not run its INSERT (%s)."
                  .formatted(Terminal.shortened(reason, MAX_REASON_LENGTH))));
      return;
    }
    int half = again.size() / 2;
    for (List<InputRow> part : List.of(again.subList(0, half), again.subList(half, again.size()))) {
      if (!part.isEmpty()) {
        send(part, inserter);
      }
    }
  }

  private ReplayEntry entry(RowSource source) {
    return sent.get((int) source.record());
  }
}
