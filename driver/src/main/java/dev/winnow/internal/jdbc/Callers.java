package dev.winnow.internal.jdbc;

/** Tells from the stack who is calling, where JDBC gives no other sign. */
public final class Callers {
  // Winnow and a few proxies lie above the pool.
  private static final int FRAMES_TO_POOL = 16;

  private Callers() {}

  /** A migration must fail rather than lose a row, as it is never run again. */
  static boolean migrationTool() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .anyMatch(
                        name -> name.startsWith("org.flywaydb.") || name.startsWith("liquibase.")));
  }

  /** HikariCP calls no {@code endRequest} by default, but always clears the warnings from here. */
  public static boolean poolTakingBack() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(FRAMES_TO_POOL)
                    .anyMatch(
                        frame ->
                            frame.getClassName().endsWith("hikari.pool.ProxyConnection")
                                && frame.getMethodName().equals("close")));
  }
}
