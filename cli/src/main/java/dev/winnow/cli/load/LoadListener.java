package dev.winnow.cli.load;

import dev.winnow.Reject;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;

/** Follows a load of files, on the loading thread. */
public interface LoadListener {
  /** The stored size of all inputs; -1 if one is a pipe. */
  default void started(long bytes) {}

  default void read(long moreBytes) {}

  default void sent(long moreRows) {}

  default void rejected(Reject reject) {}

  /** Is asked between batches. True ends the load with a {@code CancellationException}. */
  default boolean cancelled() {
    return false;
  }

  default void checkCancelled() {
    if (cancelled()) {
      throw new CancellationException("The load was cancelled.");
    }
  }

  /** May add work to the last transaction of a load that finishes, just before its commit. */
  default void finishing(LoadResult result) throws SQLException {}

  /** The load has failed, and only so many rows of earlier transactions stay. */
  default void failed(long rowsStored) {}
}
