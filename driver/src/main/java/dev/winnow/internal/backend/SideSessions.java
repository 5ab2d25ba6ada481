package dev.winnow.internal.backend;

/** Opens more sessions to the target database, for what must not share the load's transaction. */
public interface SideSessions {
  /** A session in which each statement commits. */
  interface Lease extends AutoCloseable {
    Backend backend();

    @Override
    void close();
  }

  Lease open() throws DatabaseError;

  /** Whether sessions come from the application's pool, and so must go back at once. */
  boolean pooled();
}
