package dev.winnow.it.model;

import dev.winnow.it.support.Cases;
import java.nio.file.Path;
import java.util.List;

/**
 * What a scenario comes to.
 *
 * @param rows the committed rows, sorted
 * @param rejects the records, sorted
 * @param stoppedAt the call that raised the stop, or the commit that was refused; -1 if there is
 *     none
 */
record LoadOutcome(
    List<String> rows,
    List<String> rejects,
    int stoppedAt,
    long written,
    long rejected,
    long ignored,
    long rolledBack,
    long unwritten) {
  boolean stopped() {
    return stoppedAt >= 0;
  }

  boolean leftOut(int serial) {
    return rows.stream().noneMatch(row -> row.contains("#" + serial + " "));
  }

  /** The records of a reject file, as {@link #rejects} has them. */
  static List<String> rejectsIn(Path rejectFile) {
    return Cases.read(rejectFile).stream()
        .map(
            record ->
                reject(
                    Cases.field(record.get("row"), "n").asInt(),
                    record.get("kind").asText(),
                    record.get("counted").asBoolean()))
        .sorted()
        .toList();
  }

  static String row(int table, int serial, List<Integer> parents) {
    return "t" + table + " #" + serial + " " + parents;
  }

  static String reject(int serial, String kind, boolean counted) {
    return "#" + serial + " " + kind + (counted ? " counted" : "");
  }
}
