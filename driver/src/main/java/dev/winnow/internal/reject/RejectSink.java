package dev.winnow.internal.reject;

import dev.winnow.internal.backend.DatabaseError;
import java.util.List;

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

  /** Names the place for people, to follow "in". */
  String place();
}
