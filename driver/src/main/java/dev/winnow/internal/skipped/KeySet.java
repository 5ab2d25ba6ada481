package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.store.LongArray;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One borrowing's keys of one kind, for as long as they last, and what it has told the process. */
final class KeySet implements AutoCloseable {
  private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(10);

  final KeyLog log;

  /** The entries whose keys a stored row had when they were last looked for. */
  final HeldKeys held = new HeldKeys();

  /** Whether links point to it, so that other connections need to know. */
  boolean linked;

  /** Whether the process held any of this kind when the call began. */
  boolean inProcess;

  /**
   * Whether a stop has kept rows of its table from even being read, so that any key may be skipped.
   */
  boolean unread;

  private final ProcessKeys process;
  // For each entry that the open transaction has shared: its offset, and what the process had.
  private final LongArray shared = new LongArray();
  private ProcessKeys.@Nullable Lease lease;
  private long sharedEnd;
  private long loadedAt;

  KeySet(KeySpace space, ProcessKeys process) {
    this.log = new KeyLog(space);
    this.process = process;
    this.loadedAt = process.now();
  }

  /** Rows come for its table, or for a child of it. */
  void loading() {
    loadedAt = process.now();
    if (lease != null) {
      lease.keepOpen();
    }
  }

  boolean expired() {
    return process.now() - loadedAt >= LIFE_NANOS;
  }

  boolean hasNews() {
    return linked && sharedEnd < log.end();
  }

  void share(String login) throws DatabaseError {
    ProcessKeys.Lease own = process.lease(log.space(), login, lease);
    lease = own;
    for (; sharedEnd < log.end(); sharedEnd = log.after(sharedEnd)) {
      long hash = log.hashAt(sharedEnd);
      shared.reserve(shared.size() + 2);
      long earlier = own.set(hash, log.stateOf(hash) == KeyState.SKIPPED);
      shared.add(sharedEnd);
      shared.add(earlier);
    }
  }

  /** Undoes what the rows from this position on have done. */
  void rollBackTo(long position) {
    long start = log.startOf(position);
    unshare(start, false);
    log.undoFrom(start);
    sharedEnd = Math.min(sharedEnd, start);
  }

  /** The transaction's rows are gone, but the keys that it skipped stay so. */
  void undoFreeing() {
    log.undoFreeing();
    unshare(log.committedEnd(), true);
  }

  void transactionEnded() {
    log.commit();
    shared.close();
    if (lease != null) {
      lease.endAt(loadedAt + LIFE_NANOS);
    }
  }

  /** Empties it. What the process has been told stays until its time is up. */
  @Override
  public void close() {
    transactionEnded();
    log.close();
    held.close();
    lease = null;
    sharedEnd = 0;
    inProcess = false;
    unread = false;
  }

  private void unshare(long start, boolean onlyFreed) {
    for (long at = shared.size() - 2;
        lease != null && at >= 0 && shared.get(at) >= start;
        at -= 2) {
      long entry = shared.get(at);
      if (!onlyFreed || (log.stateAt(entry) == KeyState.FREE && shared.get(at + 1) != 0)) {
        lease.restore(log.hashAt(entry), shared.get(at + 1));
      }
      shared.truncate(at);
    }
  }
}
