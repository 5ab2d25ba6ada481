package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.UUID;

/**
 * The ways of loading that need only JDBC. Each commits every 10,000 rows, unless it says
 * otherwise.
 */
final class Way {
  static final int BATCH = 1_000;
  private static final int TRANSACTION = 10_000;

  private interface Chunk {
    void send(PreparedStatement insert, List<Object[]> rows) throws SQLException;
  }

  private Way() {}

  /** The client's fastest batch mode. MariaDB's and H2's is their default. */
  static String tunedUrl(TestDatabase db) {
    return db.url(db.kind() == Database.MARIADB ? "" : Setup.otherBatchMode(db.kind()));
  }

  static void batches(Connection connection, Rows rows) throws SQLException {
    inChunks(connection, rows.sql(), rows, TRANSACTION, Way::batch);
  }

  /** All claims and then all lines, in one transaction. */
  static void tableByTable(Connection connection, Rows claims, Rows lines) throws SQLException {
    inChunks(connection, claims.sql(), claims, Integer.MAX_VALUE, Way::batch);
    inChunks(connection, lines.sql(), lines, Integer.MAX_VALUE, Way::batch);
    connection.commit();
  }

  static void claimByClaim(Connection connection, Rows claims, Rows lines) throws SQLException {
    try (PreparedStatement claim = connection.prepareStatement(claims.sql());
        PreparedStatement line = connection.prepareStatement(lines.sql())) {
      for (int i = 1; i <= claims.values().size(); i++) {
        bind(claim, claims.values().get(i - 1));
        claim.executeUpdate();
        batch(
            line, lines.values().subList((i - 1) * Rows.LINES_PER_CLAIM, i * Rows.LINES_PER_CLAIM));
        if (i * Rows.LINES_PER_CLAIM % TRANSACTION == 0) {
          connection.commit();
        }
      }
    }
  }

  static void underAutoCommit(Connection connection, Rows rows) throws SQLException {
    connection.setAutoCommit(true);
    try (PreparedStatement insert = connection.prepareStatement(rows.sql())) {
      for (Object[] row : rows.values()) {
        bind(insert, row);
        insert.executeUpdate();
      }
    }
  }

  /** With a savepoint for each row where an error would abort the transaction. */
  static void rowByRow(Connection connection, Rows rows, boolean savepoints) throws SQLException {
    inChunks(
        connection,
        rows.sql(),
        rows,
        TRANSACTION,
        (insert, chunk) -> {
          for (Object[] row : chunk) {
            Savepoint savepoint = savepoints ? connection.setSavepoint() : null;
            try {
              bind(insert, row);
              insert.executeUpdate();
            } catch (SQLException bad) {
              if (savepoints) {
                connection.rollback(savepoint);
              }
            }
            if (savepoints) {
              connection.releaseSavepoint(savepoint);
            }
          }
        });
  }

  static void halving(Connection connection, Rows rows) throws SQLException {
    inChunks(connection, rows.sql(), rows, TRANSACTION, Way::halve);
  }

  /**
   * The database's own skipping. It records nothing, bends values on MySQL, and on PostgreSQL skips
   * only duplicates.
   */
  static void nativeSkipping(Connection connection, Rows rows, Database kind) throws SQLException {
    String sql =
        kind == Database.POSTGRESQL
            ? rows.sql() + " ON CONFLICT DO NOTHING"
            : rows.sql().replace("INSERT", "INSERT IGNORE");
    inChunks(connection, sql, rows, TRANSACTION, Way::batch);
  }

  /** Reads each claim by its key and updates it, several times over. */
  static void readAndUpdate(Connection connection, int rounds) throws SQLException {
    try (PreparedStatement read =
            connection.prepareStatement("SELECT name FROM claims WHERE id = ?");
        PreparedStatement update =
            connection.prepareStatement("UPDATE claims SET name = ? WHERE id = ?")) {
      for (int i = 0; i < rounds * Schema.CLAIMS; i++) {
        read.setInt(1, i % Schema.CLAIMS);
        try (ResultSet result = read.executeQuery()) {
          assertThat(result.next()).isTrue();
          bind(
              update,
              Cases.row(
                  new StringBuilder(result.getString(1)).reverse().toString(), i % Schema.CLAIMS));
        }
        assertThat(update.executeUpdate()).isEqualTo(1);
        if (i % BATCH == BATCH - 1) {
          connection.commit();
        }
      }
    }
  }

  static void bind(PreparedStatement statement, Object[] row) throws SQLException {
    for (int i = 0; i < row.length; i++) {
      if (row[i] instanceof Integer number) {
        statement.setInt(i + 1, number);
      } else if (row[i] instanceof BigDecimal number) {
        statement.setBigDecimal(i + 1, number);
      } else if (row[i] instanceof UUID key) {
        statement.setObject(i + 1, key);
      } else {
        statement.setString(i + 1, (String) row[i]);
      }
    }
  }

  private static void halve(PreparedStatement insert, List<Object[]> rows) throws SQLException {
    Connection connection = insert.getConnection();
    Savepoint savepoint = connection.setSavepoint();
    try {
      batch(insert, rows);
      connection.releaseSavepoint(savepoint);
    } catch (BatchUpdateException bad) {
      connection.rollback(savepoint);
      connection.releaseSavepoint(savepoint);
      if (rows.size() > 1) {
        halve(insert, rows.subList(0, rows.size() / 2));
        halve(insert, rows.subList(rows.size() / 2, rows.size()));
      }
    }
  }

  private static void batch(PreparedStatement insert, List<Object[]> rows) throws SQLException {
    for (Object[] row : rows) {
      bind(insert, row);
      insert.addBatch();
    }
    insert.executeBatch();
  }

  private static void inChunks(
      Connection connection, String sql, Rows rows, int transaction, Chunk chunk)
      throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      int size = rows.values().size();
      for (int to = BATCH; to <= size; to += BATCH) {
        chunk.send(insert, rows.values().subList(to - BATCH, to));
        if (to % transaction == 0 || (to == size && transaction == TRANSACTION)) {
          connection.commit();
        }
      }
    }
  }
}
