package dev.winnow.it.proxy.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.PgBouncer;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** PgBouncer in transaction mode, on either side of the proxy and behind the driver. */
class PgBouncerTest {
  private static final int CLIENTS = 4;
  private static final int TRANSACTIONS = 5;
  private static final int ORDERS = 20;
  private static final int LINES = 5;

  enum Place {
    BEHIND_THE_PROXY,
    BEFORE_THE_PROXY,
    BEHIND_THE_DRIVER
  }

  @TempDir Path folder;

  private TestDatabase db;
  private ProxiedDatabase proxy;
  private PgBouncer bouncer;
  private String url;

  private void start(Place place, int poolSize, String limit) throws IOException, SQLException {
    db = Database.POSTGRESQL.create();
    db.execute(
        "CREATE TABLE orders (id serial PRIMARY KEY, code text UNIQUE, total int CHECK (total >= 0))",
        "CREATE TABLE lines (id serial PRIMARY KEY, order_id int REFERENCES orders, code text, n int CHECK (n > 0))");
    String options = limit + "&rejectFile=" + folder.resolve("rejects.jsonl");
    String unprepared = "prepareThreshold=0";
    if (place == Place.BEFORE_THE_PROXY) {
      proxy = ProxiedDatabase.undeclaredBefore(db, options);
      bouncer = new PgBouncer(db, proxy.port(), poolSize, "SET winnow.poolMode = transaction");
      url = db.urlAt(bouncer.port(), unprepared);
      return;
    }
    bouncer = new PgBouncer(db, db.login().port(), poolSize, "");
    if (place == Place.BEHIND_THE_PROXY) {
      String target = "&target=postgresql://" + Login.HOST + ":" + bouncer.port();
      proxy = ProxiedDatabase.undeclaredBefore(db, options + target);
      url = proxy.url(unprepared);
    } else {
      url = db.urlAt(bouncer.port(), unprepared + "&" + options).replace("jdbc:", "jdbc:winnow:");
    }
  }

  @AfterEach
  void stop() throws Exception {
    for (AutoCloseable each : new AutoCloseable[] {bouncer, proxy, db}) {
      if (each != null) {
        each.close();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void severalClientsImportAtOnce(Place place) throws Exception {
    start(place, 2, "stopOnErrors=100");

    atOnce(this::importOrders);

    // Each client has one bad order, and one bad line in each transaction.
    int orders = CLIENTS * (TRANSACTIONS * ORDERS - 1);
    assertThat(db.rows("SELECT count(*) FROM orders")).containsExactly("" + orders);
    assertThat(
            db.rows(
                "SELECT count(*), count(*) FILTER (WHERE l.code = o.code) FROM lines l JOIN orders o ON o.id = order_id"))
        .containsExactly("%1$d|%1$d".formatted(orders * LINES - CLIENTS * TRANSACTIONS));
    assertThat(Files.readAllLines(folder.resolve("rejects.jsonl")))
        .hasSize(CLIENTS * (1 + LINES + TRANSACTIONS));
  }

  @ParameterizedTest
  @EnumSource
  void copyAndOrdinaryWorkUnderAutoCommit(Place place) throws Exception {
    start(place, 2, "");
    // The driver leaves COPY to the vendor's.
    String bad = place == Place.BEHIND_THE_DRIVER ? "" : "bad,-1\n";

    atOnce(
        (connection, client) -> {
          for (int i = 0; i < TRANSACTIONS; i++) {
            String code = client + "-" + i;
            assertThat(copy(connection, code + "a,1\n" + bad + code + "b,2\n")).isEqualTo(2);
            assertThat(run(connection, "INSERT INTO orders (code) VALUES (?) RETURNING code", code))
                .containsExactly(code);
            assertState(
                "23505", () -> run(connection, "INSERT INTO orders (code) VALUES (?)", code));
            run(connection, "UPDATE orders SET total = 7 WHERE code = ?", code);
            run(connection, "DELETE FROM orders WHERE code = ?", code + "a");
            assertThat(
                    run(
                        connection,
                        "SELECT total FROM orders WHERE code LIKE ? ORDER BY 1",
                        code + "%"))
                .containsExactly("2", "7");
            assertThat(
                    run(
                        connection,
                        "SELECT name FROM pg_prepared_statements WHERE name ~ 'winnow'"))
                .isEmpty();
          }
        });

    assertThat(db.rows("SELECT count(*) FROM orders"))
        .containsExactly("" + 2 * CLIENTS * TRANSACTIONS);
  }

  @ParameterizedTest
  @EnumSource
  void aMigrationRunsAndLosesNoRow(Place place) throws Exception {
    start(place, 3, "stopOnErrors=100");
    Files.writeString(
        folder.resolve("V1__make.sql"),
        "CREATE TABLE colours (name varchar(5)); INSERT INTO colours VALUES ('red'), ('blue');");
    Files.writeString(
        folder.resolve("V2__seed.sql"), "INSERT INTO colours VALUES ('green'), ('vermilion');");
    Flyway flyway =
        Flyway.configure()
            .dataSource(new DriverManagerDataSource(url))
            .baselineOnMigrate(true)
            .baselineVersion("0")
            .locations("filesystem:" + folder)
            .load();

    assertThatThrownBy(flyway::migrate).rootCause().hasMessageContaining("too long");

    assertThat(db.rows("SELECT name FROM colours")).containsExactly("red", "blue");
    try (Connection connection = connect()) {
      assertThat(run(connection, "INSERT INTO colours VALUES ('pink'), ('vermilion')"))
          .containsExactly("1");
    }
  }

  @Test
  void liquibasesLockOutlastsItsTransactionAndItsConnection() throws Exception {
    start(Place.BEFORE_THE_PROXY, 2, "stopOnErrors=100");
    db.execute("CREATE TABLE databasechangeloglock (locked boolean)");
    String seed = "INSERT INTO orders (total) VALUES (1), (-1)";
    try (Connection tool = connect();
        Connection other = connect()) {
      // The pool then has two connections.
      other.setAutoCommit(false);
      run(other, "SELECT 1");
      run(tool, "UPDATE databasechangeloglock SET LOCKED = TRUE");
      other.commit();
      for (int turn = 0; turn < 2; turn++) {
        assertState("23514", () -> run(tool, seed));
      }
      run(tool, "UPDATE databasechangeloglock SET LOCKED = FALSE");
      for (int turn = 0; turn < 2; turn++) {
        assertThat(run(tool, seed)).containsExactly("1");
      }
    }
  }

  @Test
  void nothingOfOneClientReachesTheNextOnTheSameConnection() throws Exception {
    start(Place.BEFORE_THE_PROXY, 1, "stopOnErrors=2");
    String twoBad = "INSERT INTO orders (total) VALUES (1), (-1), (-1)";
    db.execute("INSERT INTO orders VALUES (900, 'stored', 0)");
    try (Connection first = connect();
        Connection next = connect()) {
      assertState("WN001", () -> run(first, twoBad + ", (-1)"));
      assertThat(run(next, twoBad)).containsExactly("1");
      assertThat(run(first, twoBad)).containsExactly("1");

      run(first, "INSERT INTO orders VALUES (900, 'repeat', 1), (901, 'new', 1)");
      assertThat(run(next, "UPDATE orders SET total = 5 WHERE id = 900")).containsExactly("1");

      assertState("WN003", () -> run(first, "SET winnow.stopOnErrors = 50"));
      assertState("WN002", () -> run(first, "RESET winnow.poolMode"));
      run(first, "DISCARD ALL");
      run(first, "SET search_path = " + db.name());
      run(first, "BEGIN; SET LOCAL winnow.stopOnErrors = 50; " + twoBad + ", (-1)");
      try (Statement last = first.createStatement()) {
        last.execute("COMMIT; SHOW winnow.rejects");
        assertThat(last.getMoreResults()).isTrue();
        assertThat(column(last.getResultSet())).containsExactly("2", "3", "4");
      }
      assertState("WN003", () -> run(next, "SHOW winnow.rejects"));
      assertThat(run(next, "SHOW winnow.stopOnErrors")).containsExactly("2");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSkippedKeyReachesNoStoredRow(Place place) throws Exception {
    start(place, 2, "stopOnErrors=100");
    db.execute("INSERT INTO orders VALUES (900, 'stored', 0)");
    String repeat = "INSERT INTO orders VALUES (900, 'repeat', 1), (901, 'new', 1)";
    try (Connection connection = connect();
        Connection other = connect()) {
      connection.setAutoCommit(false);
      run(connection, repeat);
      run(connection, "UPDATE orders SET total = 5 WHERE id = 900");
      assertState("WN003", connection::commit);

      run(connection, repeat);
      connection.commit();
      assertState("WN003", () -> run(other, "INSERT INTO lines (order_id) VALUES (901), (900)"));
    }
    assertThat(db.rows("SELECT total FROM orders WHERE id = 900")).containsExactly("0");
    assertThat(db.rows("SELECT id FROM lines")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"BEHIND_THE_PROXY", "BEHIND_THE_DRIVER"})
  void aSecondLoaderOnOneSessionIsRefusedItsCheckpoint(Place place) throws Exception {
    start(place, 1, "checkpoint=feed");
    String insert = "INSERT INTO lines (n) VALUES ";
    try (Connection first = connect();
        Connection second = connect()) {
      run(first, insert + "(1), (2)");
      assertState("WN007", () -> run(second, insert + "(1)"));
      run(first, insert + "(3), (4)");
    }
    assertThat(db.rows("SELECT n FROM lines ORDER BY n")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void aClientMayGiveOptionsAsItLogsIn() throws Exception {
    start(Place.BEHIND_THE_PROXY, 1, "");
    url +=
        "&options="
            + URLEncoder.encode(
                "-c winnow.stopOnErrors=7 --winnow.job=a\\ b", StandardCharsets.UTF_8);
    try (Connection connection = connect()) {
      assertThat(run(connection, "SHOW winnow.stopOnErrors")).containsExactly("7");
      assertThat(run(connection, "SHOW winnow.job")).containsExactly("a b");
    }
  }

  private interface Work {
    void run(Connection connection, int client) throws Exception;
  }

  private void atOnce(Work work) throws Exception {
    List<Callable<Object>> clients = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      int client = i;
      clients.add(
          () -> {
            try (Connection connection = connect()) {
              work.run(connection, client);
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      for (Future<Object> done : threads.invokeAll(clients)) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private void importOrders(Connection connection, int client) throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement orders =
            connection.prepareStatement(
                "INSERT INTO orders (code, total) VALUES (?, ?)", new String[] {"id"});
        PreparedStatement lines =
            connection.prepareStatement("INSERT INTO lines (order_id, code, n) VALUES (?, ?, ?)")) {
      for (int part = 0; part < TRANSACTIONS; part++) {
        String prefix = client + "-" + part + "-";
        for (int order = 0; order < ORDERS; order++) {
          orders.setString(1, prefix + order);
          orders.setInt(2, part == 1 && order == 3 ? -1 : order);
          orders.addBatch();
        }
        orders.executeBatch();
        List<String> keys = column(orders.getGeneratedKeys());
        for (int line = 0; line < ORDERS * LINES; line++) {
          lines.setInt(1, Integer.parseInt(keys.get(line / LINES)));
          lines.setString(2, prefix + line / LINES);
          lines.setInt(3, line == 42 ? 0 : 1);
          lines.addBatch();
        }
        lines.executeBatch();
        connection.commit();
      }
    }
  }

  private Connection connect() throws SQLException {
    // A session that PgBouncer never gets back would leave the others waiting.
    return DriverManager.getConnection(url + "&socketTimeout=60");
  }

  private static long copy(Connection connection, String data) throws SQLException, IOException {
    return connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyIn("COPY orders (code, total) FROM STDIN CSV", new StringReader(data));
  }

  /** The first column of the result, or else the count. */
  private static List<String> run(Connection connection, String sql, String... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setString(i + 1, values[i]);
      }
      return statement.execute()
          ? column(statement.getResultSet())
          : List.of("" + statement.getUpdateCount());
    }
  }

  private static List<String> column(ResultSet result) throws SQLException {
    List<String> values = new ArrayList<>();
    while (result.next()) {
      values.add(result.getString(1));
    }
    return values;
  }

  private static void assertState(String state, ThrowingCallable work) {
    assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            SQLException.class,
            failure -> assertThat(failure.getSQLState()).as("%s", failure).isEqualTo(state));
  }
}
