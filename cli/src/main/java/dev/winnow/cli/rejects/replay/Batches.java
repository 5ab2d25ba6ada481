package dev.winnow.cli.rejects.replay;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a statement of the replay's own bookkeeping for many entries. */
final class Batches {
  private static final int BATCH_SIZE = 500;

  /** An entry's parameters. A null is text. */
  interface Parameters {
    List<? extends @Nullable Object> of(ReplayEntry entry) throws IOException;
  }

  private Batches() {}

  static void run(
      Connection connection, String sql, List<ReplayEntry> entries, Parameters parameters)
      throws SQLException, IOException {
    if (entries.isEmpty()) {
      return;
    }
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 1; i <= entries.size(); i++) {
        int index = 1;
        for (Object value : parameters.of(entries.get(i - 1))) {
          if (value == null) {
            statement.setNull(index++, Types.VARCHAR);
          } else {
            statement.setObject(index++, value);
          }
        }
        statement.addBatch();
        if (i % BATCH_SIZE == 0 || i == entries.size()) {
          statement.executeBatch();
        }
      }
    }
  }
}
