package dev.winnow.cli.rejects.replay;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TemporaryFile;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.vendor.sqlite.SqliteDialect;
import dev.winnow.internal.wrapper.Replaying;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends rows through the driver in batches, and takes its rejects in place of a file. */
final class Sender implements RejectSink {
  private static final int MAX_ROWS = 500;
  private static final long MAX_BYTES = 4 << 20;

  /**
   * SQLStates for a statement or a value that is wrong, which after an edit is one record's fault.
   */
  private static final Pattern RECORDS_FAULT =
      Pattern.compile("(07|0A|21|22|42|90004|90022|HYC00|WN003).*");

  /** SQLite has no SQLStates, and this one code for any wrong statement. */
  private static final int SQLITE_ERROR = 1;

  private final WinnowConnection connection;
  private final Replaying driver;
  private final Dialect dialect;
  private final RowRebuilder rebuilder;
  private final ReplayOutcomes outcomes;
  private final List<Outgoing> batch = new ArrayList<>();
  // By the position that the driver gives each row.
  private final Map<Long, ReplayEntry> sent = new HashMap<>();
  private long bytes;

  Sender(
      WinnowConnection connection, Dialect dialect, RowRebuilder rebuilder, ReplayOutcomes outcomes)
      throws SQLException {
    this.connection = connection;
    this.driver = connection.unwrap(Replaying.class);
    this.dialect = dialect;
    this.rebuilder = rebuilder;
    this.outcomes = outcomes;
    driver.divertRejects(this);
  }

  void add(Outgoing row, int size) throws SQLException {
    if (!batch.isEmpty()
        && !(batch.get(0).sql().equals(row.sql()) && batch.get(0).asked().equals(row.asked()))) {
      flush();
    }
    batch.add(row);
    bytes += size;
    if (batch.size() == MAX_ROWS || bytes > MAX_BYTES || rebuilder.returning(row.asked())) {
      flush();
    }
  }

  /** Afterwards every row that was added has its fate. */
  void flush() throws SQLException {
    if (!batch.isEmpty()) {
      send(batch);
    }
    batch.clear();
    bytes = 0;
  }

  private void send(List<Outgoing> rows) throws SQLException {
    Savepoint before = connection.setSavepoint();
    try {
      execute(rows);
      connection.releaseSavepoint(before);
    } catch (SQLException failure) {
      if (!recordsFault(failure)) {
        throw failure;
      }
      undo(before, failure);
      for (Outgoing row : rows) {
        row.entry().fate = ReplayStatus.PENDING;
        row.entry().given = null;
        row.entry().verdict = -1;
      }
      if (rows.size() == 1) {
        outcomes.keep(
            rows.get(0).entry(),
            new UnsendableRecord(
                "the database will not run its INSERT (" + reason(failure) + ")."));
      } else {
        send(rows.subList(0, rows.size() / 2));
        send(rows.subList(rows.size() / 2, rows.size()));
      }
    }
  }

  private boolean recordsFault(SQLException failure) {
    DatabaseError error =
        new DatabaseError(
            DatabaseError.Origin.EXECUTION,
            failure.getSQLState(),
            failure.getErrorCode(),
            reason(failure),
            DatabaseError.Detail.NONE,
            null);
    boolean wrongStatement = dialect instanceof SqliteDialect && error.code() == SQLITE_ERROR;
    return (wrongStatement || RECORDS_FAULT.matcher(error.state()).matches())
        && !dialect.deniesAccess(error);
  }

  private void undo(Savepoint before, SQLException failure) throws SQLException {
    try {
      connection.rollback(before);
      connection.releaseSavepoint(before);
    } catch (SQLException transactionLost) {
      failure.addSuppressed(transactionLost);
      throw failure;
    }
  }

  private static String reason(SQLException failure) {
    // A batch's own message may quote all its values.
    SQLException cause = Objects.requireNonNullElse(failure.getNextException(), failure);
    return Terminal.shortened(
        String.valueOf(cause.getMessage()).lines().findFirst().orElse(""), 200);
  }

  private void execute(List<Outgoing> rows) throws SQLException {
    // The records say better than the driver can which rows depend on a rejected one.
    driver.forgetRejectedParents();
    long position = connection.report().received();
    for (Outgoing row : rows) {
      sent.put(++position, row.entry());
    }
    Outgoing first = rows.get(0);
    boolean returning = rebuilder.returning(first.asked());
    boolean asksForKeys = !returning && !first.asked().isEmpty();
    try (PreparedStatement insert =
        asksForKeys
            ? connection.prepareStatement(
                first.sql(), first.asked().stream().map(Column::name).toArray(String[]::new))
            : connection.prepareStatement(first.sql())) {
      for (Outgoing row : rows) {
        for (int i = 0; i < row.bindings().size(); i++) {
          row.bindings().get(i).bind(insert, i + 1);
        }
        if (!returning) {
          insert.addBatch();
        }
      }
      if (!returning) {
        insert.executeBatch();
      }
      try (ResultSet keys =
          returning ? insert.executeQuery() : asksForKeys ? insert.getGeneratedKeys() : null) {
        for (Outgoing row : rows) {
          settle(row, keys != null && keys.next() ? keys : null);
        }
      }
    }
    if (connection.report().received() != position) {
      throw Failure.fatal(
          "Nothing was stored: the driver did not take "
              + first.entry().place
              + " as a row of its own. Remove that record.");
    }
  }

  private static void settle(Outgoing row, @Nullable ResultSet keys) throws SQLException {
    ReplayEntry entry = row.entry();
    if (entry.fate == ReplayStatus.REJECTED) {
      return;
    }
    Map<String, RecordedValue> given = new HashMap<>(row.given());
    if (entry.fate == ReplayStatus.PENDING) {
      entry.fate = ReplayStatus.LOADED;
      for (int i = 0; keys != null && i < row.asked().size(); i++) {
        given.put(row.asked().get(i).name(), RecordedValue.read(keys, i + 1));
      }
    }
    entry
        .keys
        .generated()
        .keySet()
        .forEach(column -> given.putIfAbsent(column, RecordedValue.NULL));
    entry.given = Map.copyOf(given);
  }

  @Override
  public int append(List<RejectRecord> rejects) throws DatabaseError {
    try {
      for (RejectRecord reject : rejects) {
        outcomes.refused(Objects.requireNonNull(sent.get(reject.position())), reject);
      }
      return rejects.size();
    } catch (IOException failure) {
      throw TemporaryFile.failure(failure);
    }
  }

  @Override
  public void sync() {
    // The replay stores its leftovers itself, before it commits.
  }

  @Override
  public String place() {
    return "the replay's records";
  }
}
