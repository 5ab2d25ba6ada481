package dev.winnow.internal.answer;

/**
 * Recognises the few habits of frameworks that would make them store wrong data after a skipped
 * row.
 */
public final class Frameworks {

  // Winnow, a pool and a few proxies lie above the framework.
  private static final int MAX_FRAMES = 40;

  private Frameworks() {}

  /** jOOQ drops the key of a row whose count is 0, and the row's children then point to NULL. */
  static boolean callerNeedsCountForKey() {
    return calledFrom("org.jooq.");
  }

  /** Hibernate fails at any other count than 1 for an insert or an update that it sends alone. */
  public static boolean callerChecksCount() {
    return calledFrom("org.hibernate.");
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
