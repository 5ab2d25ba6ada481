package dev.winnow.cli.load;

import dev.winnow.Reject;

/** Hears how a load goes, on the loading thread. */
interface LoadProgress {
  LoadProgress NONE = new LoadProgress() {};

  /** The stored size of all inputs; -1 if one is a pipe. */
  default void started(long bytes) {}

  default void read(long moreBytes) {}

  default void sent(long moreRows) {}

  default void rejected(Reject reject) {}

  /** The load has failed, and only so many rows of earlier transactions stay. */
  default void failed(long rowsStored) {}
}
