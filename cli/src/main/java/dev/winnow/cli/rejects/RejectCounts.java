package dev.winnow.cli.rejects;

import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.StoredReject;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts records by table, kind, cause and field, in bounded memory. */
final class RejectCounts {
  private static final int MAX_NAMES = 1_000;
  private static final int MAX_NAME_LENGTH = 200;

  // For each heading, how many records have each name. A record with several faults may have
  // several.
  private final Map<String, Map<String, Long>> counts = new LinkedHashMap<>();
  private long records;
  private long counted;

  void add(StoredReject reject) {
    records++;
    counted += reject.counted() ? 1 : 0;
    count("Table", reject.table());
    count("Kind", reject.kind().name());
    List<StoredReject.Fault> faults = reject.faults();
    faults.stream().map(StoredReject.Fault::code).distinct().forEach(code -> count("Cause", code));
    faults.stream()
        .map(
            fault ->
                fault.fields().isEmpty() ? "(no field)" : reject.table() + "." + fault.fields())
        .distinct()
        .forEach(field -> count("Field", field));
  }

  long records() {
    return records;
  }

  /** None while there is no record. */
  Set<String> headings() {
    return counts.keySet();
  }

  /** The names under a heading, the commonest first. */
  List<Map.Entry<String, Long>> ranked(String heading) {
    Comparator<Map.Entry<String, Long>> commonest =
        Map.Entry.comparingByValue(Comparator.reverseOrder());
    return counts.getOrDefault(heading, Map.of()).entrySet().stream()
        .sorted(commonest.thenComparing(Map.Entry::getKey))
        .toList();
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

  private void count(String heading, String whole) {
    Map<String, Long> names = counts.computeIfAbsent(heading, same -> new HashMap<>());
    String name = Terminal.shortened(whole, MAX_NAME_LENGTH);
    names.merge(
        names.size() < MAX_NAMES || names.containsKey(name) ? name : "(other)", 1L, Long::sum);
  }
}
