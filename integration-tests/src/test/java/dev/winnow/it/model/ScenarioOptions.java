package dev.winnow.it.model;

import java.util.Random;

/**
 * The options of a scenario.
 *
 * @param maxErrors -1 for no limit
 * @param percent 0 for no limit
 */
record ScenarioOptions(
    int maxErrors,
    int percent,
    int minRows,
    String duplicates,
    String orphans,
    boolean skipHierarchy,
    boolean endAtCommit,
    String onStop,
    boolean perTransaction) {
  static ScenarioOptions generate(Random random, GeneratedSchema schema) {
    // Replacing a second unique value can make a replay fail, which has a test of its own.
    String duplicates =
        pick(random, "error", "error", "firstRow", schema.unique() ? "error" : "lastRow");
    boolean mayHold = schema.key() != GeneratedSchema.Key.GENERATED && !schema.selfLinked();
    return new ScenarioOptions(
        random.nextInt(4) == 0 ? -1 : random.nextInt(9),
        random.nextInt(5) == 0 ? 10 + random.nextInt(40) : 0,
        1 + random.nextInt(15),
        duplicates,
        pick(random, "error", "error", "ignore", mayHold ? "hold" : "error"),
        random.nextInt(3) == 0,
        random.nextInt(4) == 0,
        pick(random, "leave", "commit", "commit", "rollback"),
        random.nextInt(3) == 0);
  }

  ScenarioOptions withoutLimit() {
    return new ScenarioOptions(
        -1, 0, minRows, duplicates, orphans, skipHierarchy, endAtCommit, onStop, false);
  }

  ScenarioOptions withEndAtCommit() {
    return new ScenarioOptions(
        maxErrors,
        percent,
        minRows,
        duplicates,
        orphans,
        skipHierarchy,
        true,
        onStop,
        perTransaction);
  }

  /** As they act where no transaction outlives its stop. */
  ScenarioOptions withLeaveAsRollback() {
    String action = onStop.equals("leave") ? "rollback" : onStop;
    return new ScenarioOptions(
        maxErrors,
        percent,
        minRows,
        duplicates,
        orphans,
        skipHierarchy,
        endAtCommit,
        action,
        perTransaction);
  }

  String spelled() {
    return "duplicateParentRowHandling="
        + duplicates
        + "&orphanRowHandling="
        + orphans
        + "&onStop="
        + onStop
        + (maxErrors < 0 ? "&stopOnErrors=0" : "&maxErrors=" + maxErrors)
        + (percent == 0 ? "" : "&maxErrorPercent=" + percent + "&minRowsForPercent=" + minRows)
        + (skipHierarchy ? "&onHierarchyError=skipHierarchy" : "")
        + (endAtCommit ? "&hierarchyEnd=commit" : "")
        + (perTransaction ? "&errorScope=transaction" : "");
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
