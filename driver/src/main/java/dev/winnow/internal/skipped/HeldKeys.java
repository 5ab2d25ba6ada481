package dev.winnow.internal.skipped;

import dev.winnow.internal.store.LongArray;

/**
 * Which of a log's keys a stored row had, or pointed to, when they were last looked for. It keeps
 * many small transactions from taking quadratic time: all keys are looked for only as often as the
 * writes pay for, and in between only these and the new ones.
 */
final class HeldKeys implements AutoCloseable {
  private static final long FREE_LOOKUPS = 10_000;
  private static final long LOOKUPS_FOR_A_WRITE = 100;
  private static final long LOOKUPS_FOR_AN_ENTRY = 4;
  // Held keys must be read whatever it costs, so their limit is the one that refuses.
  private static final long HELD_FACTOR = 20;

  private LongArray entries = new LongArray();
  private long lookedEnd;
  private long writes;
  private long lookups;
  private long heldLookups;

  LongArray entries() {
    return entries;
  }

  /** The log's offset from which no key has been looked for. */
  long lookedEnd() {
    return lookedEnd;
  }

  void countWrite() {
    writes++;
  }

  /** Whether a transaction may look for all keys. If so, it is charged for that. */
  boolean affordsAll(KeyLog log) {
    boolean affords = lookups + log.count() <= allowance(log);
    lookups += affords ? log.count() : 0;
    return affords;
  }

  /** The same for the held ones. After a no the count starts again, so that the remedy works. */
  boolean affordsHeld(KeyLog log) {
    heldLookups += entries.size();
    boolean affords = heldLookups <= HELD_FACTOR * allowance(log);
    heldLookups = affords ? heldLookups : 0;
    return affords;
  }

  /** Takes over what a transaction has found, as it commits. */
  void replace(LongArray found, long end) {
    entries.close();
    entries = found;
    lookedEnd = end;
  }

  @Override
  public void close() {
    entries.close();
    lookedEnd = 0;
    writes = 0;
    lookups = 0;
    heldLookups = 0;
  }

  private long allowance(KeyLog log) {
    return FREE_LOOKUPS + LOOKUPS_FOR_A_WRITE * writes + LOOKUPS_FOR_AN_ENTRY * log.count();
  }
}
