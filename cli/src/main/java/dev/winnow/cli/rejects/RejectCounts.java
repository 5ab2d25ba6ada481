package dev.winnow.cli.rejects;

import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.reject.CommitStatus;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Counts records by table, kind, cause and field, in bounded memory. */
final class RejectCounts {
  static final String MISSING_KEY = "Missing key";
  private static final Pattern MISSING = Pattern.compile("(?s)no row in (.+?) has (.+)");
  private static final int MAX_NAMES = 1_000;
  private static final int MAX_NAME_LENGTH = 200;

  // For each heading, how many records have each name. A record with several faults may have
  // several.
  private final Map<String, Map<String, Long>> counts = new LinkedHashMap<>();
  private final Map<CommitStatus, Long> doubtful = new EnumMap<>(CommitStatus.class);
  private long records;
  private long counted;

  void add(StoredReject reject) {
    records++;
    counted += reject.counted() ? 1 : 0;
    if (reject.commitStatus() != CommitStatus.COMMITTED) {
      doubtful.merge(reject.commitStatus(), 1L, Long::sum);
    }
    if (!reject.text("job").isEmpty()) {
      count("Job", reject.text("job"));
    }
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
    faults.stream()
        .filter(fault -> fault.code().equals(ErrorCode.MISSING_PARENT.name()))
        .map(fault -> MISSING.matcher(fault.description()).replaceFirst("$1($2)"))
        .distinct()
        .filter(key -> !key.isEmpty())
        .forEach(key -> count(MISSING_KEY, key));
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

  /** Says why a replay passes over a record; empty if it has no such reason. */
  static String doubt(CommitStatus status) {
    return switch (status) {
      case TENTATIVE -> "of work that did not commit";
      case ABANDONED -> "of a load that stopped";
      case COMMITTED -> "";
    };
  }

  /** The totals in words. */
  String headline(RejectSelection selection, long unreadable) {
    String filters = selection.filters();
    StringJoiner passedOver =
        new StringJoiner(" and ", " A replay passes over ", ", unless asked.").setEmptyValue("");
    doubtful.forEach((status, count) -> passedOver.add(count + " " + doubt(status)));
    StringJoiner others = new StringJoiner(" and ", " Not shown: ", ".").setEmptyValue("");
    selection.others().forEach((state, count) -> others.add(count + " " + state.word()));
    return Terminal.counted(records, "record")
        + " in "
        + selection.source().name()
        + (filters.isEmpty() ? "" : " with " + filters)
        + (records == 0 ? "" : ", " + counted + " counted against the limit")
        + (unreadable == 0 ? "." : "; " + unreadable + " more cannot be read.")
        + passedOver
        + others;
  }

  private void count(String heading, String whole) {
    Map<String, Long> names = counts.computeIfAbsent(heading, same -> new HashMap<>());
    String name = Terminal.shortened(whole, MAX_NAME_LENGTH);
    names.merge(
        names.size() < MAX_NAMES || names.containsKey(name) ? name : "(other)", 1L, Long::sum);
  }
}
