package dev.winnow.cli.replay;

import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Where the records go that a replay has not loaded. */
interface Leftovers extends Closeable {
  /** Stores them, in the transaction or durably before its commit. */
  void store(Connection transaction, List<Entry> entries) throws IOException, SQLException;

  /** Follows the commit, and says where they are. */
  String committed(long count) throws IOException;
}
