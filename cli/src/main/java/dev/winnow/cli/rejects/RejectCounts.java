package dev.winnow.cli.rejects;

import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.StoredReject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts records by table, kind, cause and field, in bounded memory. */
final class RejectCounts {
  private static final int MAX_NAMES = 1_000;
  private static final int MAX_NAME_LENGTH = 200;

  /** How many records have each name. A record with several faults may have several. */
  static final class Breakdown {
    private final String heading;
    private final Map<String, Long> counts = new HashMap<>();

    private Breakdown(String heading) {
      this.heading = heading;
    }

    String heading() {
      return heading;
    }

    /** The commonest first. */
    List<Map.Entry<String, Long>> ranked() {
      return counts.entrySet().stream()
          .sorted(
              Map.Entry.<String, Long>comparingByValue()
                  .reversed()
                  .thenComparing(Map.Entry.comparingByKey()))
          .toList();
    }

    private void add(String whole) {
      String name = Terminal.shortened(whole, MAX_NAME_LENGTH);
      counts.merge(
          counts.size() < MAX_NAMES || counts.containsKey(name) ? name : "(other)", 1L, Long::sum);
    }
  }

  private final Breakdown byTable = new Breakdown("Table");
  private final Breakdown byKind = new Breakdown("Kind");
  private final Breakdown byCause = new Breakdown("Cause");
  private final Breakdown byField = new Breakdown("Field");
  private long records;
  private long counted;

  void add(StoredReject reject) {
    records++;
    counted += reject.counted() ? 1 : 0;
    byTable.add(reject.table());
    byKind.add(reject.kind().name());
    List<StoredReject.Fault> faults = reject.faults();
    faults.stream().map(StoredReject.Fault::code).distinct().forEach(byCause::add);
    faults.stream()
        .map(
            fault ->
                fault.fields().isEmpty() ? "(no field)" : reject.table() + "." + fault.fields())
        .distinct()
        .forEach(byField::add);
  }

  long records() {
    return records;
  }

  List<Breakdown> breakdowns() {
    return List.of(byTable, byKind, byCause, byField);
  }

  /** The totals in one sentence. */
  String headline(RejectSelection selection, long unreadable) {
    String filters = selection.filters();
    return Terminal.counted(records, "record")
        + " in "
        + selection.source().name()
        + (filters.isEmpty() ? "" : " with " + filters)
        + (records == 0 ? "" : ", " + counted + " counted against the limit")
        + (unreadable == 0 ? "." : "; " + unreadable + " more cannot be read.");
  }
}
