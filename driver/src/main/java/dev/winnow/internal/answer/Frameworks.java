package dev.winnow.internal.answer;

import java.util.regex.Pattern;

/**
 * Recognises the few habits of frameworks that would make them store wrong data after a skipped
 * row.
 */
public final class Frameworks {
  private static final Pattern STEP_UPDATE =
      Pattern.compile("(?i)\\s*UPDATE\\s+(\\w+\\.)?batch_step_execution(_context)?\\s");

  // Winnow, a pool and a few proxies lie above the framework.
  private static final int MAX_FRAMES = 40;

  private Frameworks() {}

  /**
   * Whether this is Spring Batch noting its progress, which it does between a chunk's rows and its
   * commit.
   */
  public static boolean endsChunk(String sql) {
    return STEP_UPDATE.matcher(sql).lookingAt();
  }

  /** jOOQ drops the key of a row whose count is 0, and the row's children then point to NULL. */
  static boolean callerNeedsCountForKey() {
    return calledFrom("org.jooq.");
  }

  /**
   * Hibernate's entities and jOOQ's records believe themselves stored, and send their next change
   * as an update.
   */
  static boolean callerUpdatesItsInserts() {
    return calledFrom("org.hibernate.") || calledFrom("org.jooq.impl.UpdatableRecordImpl");
  }

  private static boolean calledFrom(String prefix) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(MAX_FRAMES)
                    .anyMatch(frame -> frame.getClassName().startsWith(prefix)));
  }
}
