package dev.winnow.cli.load;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.WinnowListener;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.TableId;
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
    long committed;
  }

  private final List<TableFile> files;
  private final LoadProgress progress;
  private final Map<TableId, Counts> tables = new LinkedHashMap<>();

  LoadCounts(List<TableFile> files, LoadProgress progress) {
    this.files = files;
    this.progress = progress;
  }

  void sent(TargetTable table, long rows, long passedOver) {
    Counts counts = of(table.table().id());
    counts.read += rows;
    counts.passedOver += passedOver;
    progress.sent(rows);
  }

  @Override
  public void onReject(Reject reject) {
    if (reject.kind() != RejectKind.ROLLED_BACK) {
      of(new TableId(reject.schema(), reject.table()))
          .rejected
          .merge(new Reason(reject.kind(), code(reject)), 1L, Long::sum);
      progress.rejected(reject);
    }
  }

  @Override
  public void onCommit(long rowsWritten) {
    tables.forEach((id, counts) -> counts.committed = written(id));
  }

  long committed() {
    return tables.values().stream().mapToLong(counts -> counts.committed).sum();
  }

  /**
   * The counts so far.
   *
   * @param withOpen whether the rows of the open transaction count as written
   */
  List<LoadResult.OfTable> tables(boolean withOpen) {
    files.forEach(file -> of(file.table().table().id()));
    List<LoadResult.OfTable> all = new ArrayList<>();
    tables.forEach(
        (id, counts) -> {
          List<LoadResult.Cause> causes = new ArrayList<>();
          counts.rejected.forEach(
              (why, rows) -> causes.add(new LoadResult.Cause(why.kind(), why.code(), rows)));
          causes.sort(Comparator.comparingLong(LoadResult.Cause::rows).reversed());
          long written = withOpen ? written(id) : counts.committed;
          boolean namesake =
              tables.keySet().stream().filter(other -> other.name().equals(id.name())).count() > 1;
          String name = namesake ? id.schema() + "." + id.name() : id.name();
          all.add(new LoadResult.OfTable(name, counts.read, written, counts.passedOver, causes));
        });
    return all;
  }

  private static String code(Reject reject) {
    return reject.kind() == RejectKind.PARENT_REJECTED
        ? reject.kind().name()
        : reject.errorCodes().get(0);
  }

  private long written(TableId id) {
    return files.stream()
        .flatMap(file -> file.feeds().entrySet().stream())
        .filter(feed -> feed.getKey().table().id().equals(id))
        .mapToLong(feed -> feed.getValue().written())
        .sum();
  }

  private Counts of(TableId id) {
    return tables.computeIfAbsent(id, same -> new Counts());
  }
}
