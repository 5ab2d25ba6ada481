package dev.winnow.it.soak;

import dev.winnow.it.servers.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;

/**
 * Sends orders with one line each, of which 2% are rejected. One connection lasts for good, as
 * Flink's does. Another sends every fourth transaction, and is often replaced.
 */
final class OrderStream implements AutoCloseable {
  // As many as Kafka Connect polls at once.
  static final int ROWS_PER_COMMIT = 500;
  private static final int ORDERS_PER_COMMIT = ROWS_PER_COMMIT / 2;
  private static final int COMMITS_PER_RECONNECT = 100;

  private final String url;
  private final Connection lasting;
  private Connection passing;
  private long commits;

  OrderStream(String url) throws SQLException {
    this.url = url;
    lasting = connect();
    passing = connect();
  }

  static void createTables(TestDatabase db) {
    db.execute(
        "CREATE TABLE orders (id BIGINT PRIMARY KEY, total INT NOT NULL CHECK (total > 0))",
        "CREATE TABLE order_lines (id BIGINT PRIMARY KEY, order_id BIGINT NOT NULL,"
            + " quantity INT NOT NULL, FOREIGN KEY (order_id) REFERENCES orders (id))");
  }

  static boolean badOrder(long id) {
    return id % 75 == 7;
  }

  /** Apart from the lines of bad orders. */
  static boolean badLine(long id) {
    return id % 75 == 40;
  }

  void sendTransaction() throws SQLException {
    if (commits % COMMITS_PER_RECONNECT == COMMITS_PER_RECONNECT - 1) {
      // It dies in a transaction, and its successor starts from an offset that was stored earlier.
      send(passing, commits);
      passing.close();
      passing = connect();
      send(passing, commits - 1);
      passing.commit();
    }
    Connection connection = commits % 4 == 3 ? passing : lasting;
    send(connection, commits++);
    connection.commit();
  }

  @Override
  public void close() throws SQLException {
    try (lasting) {
      passing.close();
    }
  }

  private Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    connection.setAutoCommit(false);
    return connection;
  }

  private static void send(Connection connection, long transaction) throws SQLException {
    try (PreparedStatement orders =
            connection.prepareStatement("INSERT INTO orders (id, total) VALUES (?, ?)");
        PreparedStatement lines =
            connection.prepareStatement(
                "INSERT INTO order_lines (id, order_id, quantity) VALUES (?, ?, ?)")) {
      long first = transaction * ORDERS_PER_COMMIT;
      for (long id = first; id < first + ORDERS_PER_COMMIT; id++) {
        orders.setLong(1, id);
        orders.setInt(2, badOrder(id) ? -1 : 1);
        orders.addBatch();
        lines.setLong(1, id);
        lines.setLong(2, id);
        lines.setObject(3, badLine(id) ? null : 1, Types.INTEGER);
        lines.addBatch();
      }
      orders.executeBatch();
      lines.executeBatch();
    }
  }
}
