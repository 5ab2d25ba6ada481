package dev.winnow.cli.load;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.wrapper.Loading;
import dev.winnow.internal.wrapper.Replaying;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A load in one transaction that is rolled back.
 *
 * @param init the script to run first, within that transaction
 */
record DryRun(@Nullable InitScript init) {
  private static final RejectSink NOWHERE =
      new RejectSink() {
        @Override
        public int append(List<RejectRecord> rejects) {
          return rejects.size();
        }

        @Override
        public void sync() {
          // Nothing was written.
        }

        @Override
        public String place() {
          return "no file";
        }
      };

  void prepare(Connection connection, boolean keepsRejects) throws SQLException, DatabaseError {
    if (!keepsRejects) {
      connection.unwrap(Replaying.class).divertRejects(NOWHERE);
    }
    if (init != null) {
      init.runRevocably(connection.unwrap(Loading.class).vendor());
    }
  }

  /** The driver's message goes on to say what was committed, which does not hold here. */
  static String reworded(String stop) {
    return stop.replaceFirst("^Winnow stopped", "Winnow would stop")
        .replaceFirst("(?s) That hierarchy and all later ones.*", "");
  }
}
