package dev.winnow.cli.load;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.WinnowListener;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTables;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.internal.wrapper.PreparedInsert;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts a load's rows by table. */
final class LoadCounts implements WinnowListener {
  private record Reason(RejectKind kind, String code) {}

  private static final class Counts {
    final Map<Reason, Long> rejected = new LinkedHashMap<>();
    long read;
    long passedOver;
    long updated;
    long unchanged;
    long committed;
    long firstRejectedLine;
  }

  private final TargetTables targets;
  private final LoadListener listener;
  private final Map<TableId, Counts> tables = new LinkedHashMap<>();

  private final Map<TableId, TargetTable> filled = new LinkedHashMap<>();

  LoadCounts(TargetTables targets, LoadListener listener) {
    this.targets = targets;
    this.listener = listener;
  }

  /** Lists a table even if it gets no row. */
  void include(TargetTable table) {
    filled.putIfAbsent(table.table().target(), table);
    of(table.table().target());
  }

  List<TargetTable> tables() {
    return List.copyOf(filled.values());
  }

  void sent(TargetTable table, int rows, PreparedInsert.Result result) {
    include(table);
    Counts counts = of(table.table().target());
    counts.read += rows;
    counts.passedOver += result.passedOver();
    for (int i = 0; table.updates() && i < rows; i++) {
      counts.updated += !result.passedOver(i) && result.updated(i) ? 1 : 0;
      counts.unchanged += !result.passedOver(i) && result.changedNothing(i) ? 1 : 0;
    }
    listener.sent(rows);
  }

  @Override
  public void onReject(Reject reject) {
    if (reject.kind() != RejectKind.ROLLED_BACK) {
      Counts counts = of(new TableId(reject.schema(), reject.table()));
      if (counts.rejected.isEmpty()) {
        counts.firstRejectedLine = LoadConnection.sourceOf(reject).line();
      }
      counts.rejected.merge(new Reason(reject.kind(), code(reject)), 1L, Long::sum);
      listener.rejected(reject);
    }
  }

  @Override
  public void onCommit(long rowsWritten) {
    tables.forEach((id, counts) -> counts.committed = targets.written(id));
  }

  long read(TargetTable table) {
    Counts counts = tables.get(table.table().target());
    return counts == null ? 0 : counts.read;
  }

  /** 0 if the table has no reject. */
  long firstRejectedLine(TargetTable table) {
    return of(table.table().target()).firstRejectedLine;
  }

  long committed() {
    return tables.values().stream().mapToLong(counts -> counts.committed).sum();
  }

  /**
   * The counts so far.
   *
   * @param withOpen whether the rows of the open transaction count as written
   */
  List<LoadResult.OfTable> byTable(boolean withOpen) {

    List<LoadResult.OfTable> all = new ArrayList<>();
    tables.forEach(
        (id, counts) -> {
          List<LoadResult.Cause> causes = new ArrayList<>();
          counts.rejected.forEach(
              (why, rows) -> causes.add(new LoadResult.Cause(why.kind(), why.code(), rows)));
          causes.sort(Comparator.comparingLong(LoadResult.Cause::rows).reversed());
          long written = withOpen ? targets.written(id) : counts.committed;
          boolean namesake =
              tables.keySet().stream().filter(other -> other.name().equals(id.name())).count() > 1;
          String name = namesake ? id.schema() + "." + id.name() : id.name();
          TargetTable table = filled.get(id);
          // Which of its rows a stop has taken back is not known.
          boolean apart =
              table != null
                  && table.updates()
                  && counts.read
                      == written
                          + counts.passedOver
                          + causes.stream().mapToLong(LoadResult.Cause::rows).sum()
                  && counts.updated + counts.unchanged <= written;
          LoadResult.Changes changes =
              apart
                  ? new LoadResult.Changes(
                      written - counts.updated - counts.unchanged, counts.updated, counts.unchanged)
                  : null;
          all.add(
              new LoadResult.OfTable(
                  name,
                  table == null ? List.of() : table.inputs(),
                  counts.read,
                  written,
                  counts.passedOver,
                  changes,
                  causes));
        });
    return all;
  }

  private static String code(Reject reject) {
    return reject.kind() == RejectKind.PARENT_REJECTED
        ? reject.kind().name()
        : reject.errorCodes().get(0);
  }

  private Counts of(TableId id) {
    return tables.computeIfAbsent(id, same -> new Counts());
  }
}
