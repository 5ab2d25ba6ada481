package dev.winnow.internal.engine;

/** What the client has done in a transaction past the engine, which a rollback must respect. */
public final class OtherWork {
  /**
   * How much of it there has been.
   *
   * @param writes the statements that changed data or schema
   * @param obstacles those, and changes of settings: all that a rollback and replay would get wrong
   */
  record Counts(long writes, long obstacles) {}

  private long writes;
  private long obstacles;
  private boolean defersAll;

  public void noteWrite() {
    writes++;
    obstacles++;
  }

  public void noteSetting() {
    obstacles++;
  }

  /** Constraints that are usually checked at once are checked at commit from now on. */
  public void noteDeferral() {
    defersAll = true;
  }

  boolean anyWrites() {
    return writes > 0;
  }

  boolean defersAll() {
    return defersAll;
  }

  Counts counts() {
    return new Counts(writes, obstacles);
  }

  void rolledBackTo(Counts earlier) {
    writes = earlier.writes();
    obstacles = earlier.obstacles();
  }
}
