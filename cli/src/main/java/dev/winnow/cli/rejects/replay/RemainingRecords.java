package dev.winnow.cli.rejects.replay;

import dev.winnow.cli.command.Terminal;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Where the records go that a replay has not loaded. */
interface RemainingRecords extends Closeable {
  /** For a replay after which they simply stay open in their file. */
  RemainingRecords IN_SOURCE =
      new RemainingRecords() {
        @Override
        public void store(Connection transaction, List<ReplayEntry> entries) {
          // They are stored already.
        }

        @Override
        public String committed(long count) {
          return "Still open: " + Terminal.counted(count, "record") + ".";
        }

        @Override
        public void close() {
          // It holds nothing.
        }
      };

  /** Stores them, in the transaction or durably before its commit. */
  void store(Connection transaction, List<ReplayEntry> entries) throws IOException, SQLException;

  /** Follows the commit, and says where they are. */
  String committed(long count) throws IOException;
}
