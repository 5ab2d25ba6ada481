package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** What clients do in the proxy's benchmarks. */
final class WireWay {
  /** Makes every run tiny, to see only that the benchmarks work. */
  static final boolean SMOKE = Boolean.getBoolean("winnow.smoke");

  static final int LONE_ROWS = 2_000;
  static final int ORDERS = 500;
  static final int LINES_PER_ORDER = 3;

  private WireWay() {}

  /** With batches as multi-row inserts by Connector/J, or as pipelines by pgjdbc. */
  static Connection connect(TestDatabase db, int port) throws SQLException {
    String url =
        db.kind() == Database.POSTGRESQL
            ? db.urlAt(port, "")
            : db.urlAt(port, "rewriteBatchedStatements=true")
                .replace("jdbc:mariadb:", "jdbc:mysql:")
                .replace("sslMode=disable", "sslMode=DISABLED");
    Connection connection = DriverManager.getConnection(url);
    connection.setAutoCommit(false);
    return connection;
  }

  /** One COPY in the text format, made beforehand so that the client's share is small. */
  static Comparison.Work copy(String table, Rows rows) {
    byte[] text =
        rows.values().stream()
            .map(
                row ->
                    Stream.of(row)
                        .map(value -> Objects.toString(value, "\\N"))
                        .collect(Collectors.joining("\t", "", "\n")))
            .collect(Collectors.joining())
            .getBytes(StandardCharsets.UTF_8);
    return connection -> {
      long stored =
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY " + table + " FROM STDIN", new ByteArrayInputStream(text));
      connection.commit();
      assertThat(stored).isEqualTo(rows.good());
    };
  }

  /** Each is a statement of its own, under auto-commit. */
  static void loneRows(Connection connection, Rows rows) throws SQLException {
    connection.setAutoCommit(true);
    try (PreparedStatement insert = connection.prepareStatement(rows.sql())) {
      for (Object[] row : rows.values().subList(0, LONE_ROWS)) {
        Way.bind(insert, row);
        insert.executeUpdate();
      }
    }
  }

  /** A transaction for each order. */
  static void orders(Connection connection) throws SQLException {
    for (int number = 0; number < ORDERS; number++) {
      order(connection, number);
      connection.commit();
    }
  }

  /** As an ORM saves entities: each row is prepared, sent alone, and asked for its key. */
  static void order(Connection connection, int number) throws SQLException {
    int order = save(connection, "orders (name)", "order " + number);
    for (int line = 1; line <= LINES_PER_ORDER; line++) {
      save(connection, "order_lines (order_id, qty)", order, line);
    }
  }

  private static int save(Connection connection, String target, Object... row) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(Cases.insertInto(target, row.length), new String[] {"id"})) {
      Way.bind(insert, row);
      insert.executeUpdate();
      return Cases.numbers(insert.getGeneratedKeys()).get(0).intValue();
    }
  }

  static void readEachClaim(Connection connection) throws SQLException {
    connection.setAutoCommit(true);
    try (PreparedStatement query =
        connection.prepareStatement("SELECT name FROM claims WHERE id = ?")) {
      for (int claim = 0; claim < Schema.CLAIMS; claim++) {
        query.setInt(1, claim);
        try (ResultSet result = query.executeQuery()) {
          if (!result.next() || !result.getString(1).equals("claim " + claim)) {
            throw new AssertionError("Claim " + claim + " was misread");
          }
        }
      }
    }
  }

  static long recordsIn(Path rejectFile) throws IOException {
    if (!Files.exists(rejectFile)) {
      return 0;
    }
    try (Stream<String> lines = Files.lines(rejectFile)) {
      return lines.count();
    }
  }
}
