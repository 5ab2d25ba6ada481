package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Where rejects are stored. */
public interface RejectSink {
  /**
   * Appends the first of these rejects. After a failure the same ones may be offered again.
   *
   * @return how many it took, at least one
   */
  int append(List<RejectRecord> rejects) throws DatabaseError;

  /** Makes what was appended durable. */
  void sync() throws DatabaseError;

  /**
   * Changes the status of those of these records that have the first one.
   *
   * @param spared the positions of rows whose records stay as they are; null for none
   */
  default void mark(
      RecordIds ids, CommitStatus from, CommitStatus to, @Nullable LongPredicate spared)
      throws DatabaseError {}

  /** About how many more bytes it can take, as far as that is known. */
  default long room() throws DatabaseError {
    return Long.MAX_VALUE;
  }

  /** The transaction has ended. */
  default void release() {}

  /** Names the place for people, to follow "in". */
  String place();
}
