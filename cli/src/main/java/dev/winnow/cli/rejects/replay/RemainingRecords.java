package dev.winnow.cli.rejects.replay;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Where the records go that a replay has not loaded. */
interface RemainingRecords extends Closeable {
  /** Stores them, in the transaction or durably before its commit. */
  void store(Connection transaction, List<ReplayEntry> entries) throws IOException, SQLException;

  /** Follows the commit, and says where they are. */
  String committed(long count) throws IOException;
}
