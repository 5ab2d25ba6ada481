package dev.winnow.internal.wrapper;

import dev.winnow.internal.reject.RejectSink;
import java.sql.SQLException;

/** What the command line needs of a connection in order to send rejects again. */
public interface Replaying {
  /** Sends rejects to this sink alone, from now on. */
  void divertRejects(RejectSink sink);

  /** Lets the next rows point to a stored row, even if a rejected one had the same key. */
  void forgetRejectedParents() throws SQLException;

  /** Settles every row sent so far, as a commit would. That may raise the stop. */
  void completeHierarchies() throws SQLException;
}
