package dev.winnow.it.restart;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.WinnowDataSource;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** How Winnow comes by its own tables, and by the second connection to them. */
class OwnTablesTest {
  private static final String ALL = "checkpoint=nightly&run=nightly&rejectTable=rejects";

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void withoutThePrivilegeToMakeThemItPrintsDdlThatWorks(Database kind) throws SQLException {
    try (TestDatabase db = readings(kind)) {
      boolean postgres = kind == Database.POSTGRESQL;
      String user = "u" + db.name();
      String grantee = postgres ? user : user + "@'127.0.0.1'";
      String grant =
          "GRANT SELECT, INSERT, UPDATE, DELETE ON "
              + (postgres ? "ALL TABLES IN SCHEMA " + db.name() : db.name() + ".*")
              + " TO "
              + grantee;
      db.execute(
          "CREATE USER " + grantee + (postgres ? " PASSWORD" : " IDENTIFIED BY") + " 'secret'",
          grant);
      if (postgres) {
        db.execute("GRANT USAGE ON SCHEMA " + db.name() + " TO " + grantee);
      }
      String url =
          db.winnowUrl(ALL)
              .replaceAll("user=\\w+&password=[^&]*", "user=" + user + "&password=secret");

      for (String missing : List.of("winnow_checkpoints", "winnow_runs", "rejects")) {
        String message =
            Cases.failure("WN002", () -> load(DriverManager.getConnection(url))).getMessage();
        assertThat(message).contains(missing).doesNotContain("secret");
        assertThat(db.rows("SELECT n FROM readings")).isEmpty();
        db.execute(
            message.substring(message.indexOf("CREATE TABLE ", message.indexOf('\n'))).split(";"));
        db.execute(grant);
      }
      load(DriverManager.getConnection(url));

      assertLoadedOnce(db);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "H2"})
  void manyConnectionsMayRaceToMakeThem(Database kind) throws Exception {
    int writers = 6;
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try (TestDatabase db = readings(kind)) {
      CyclicBarrier start = new CyclicBarrier(writers);
      List<Future<?>> loads = new ArrayList<>();
      for (int i = 0; i < writers; i++) {
        String options = ALL.replace("checkpoint=nightly", "checkpoint=part" + i);
        loads.add(
            threads.submit(
                () -> {
                  start.await();
                  Connection connection = db.winnow(options);
                  connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                  load(connection);
                  return null;
                }));
      }
      for (Future<?> load : loads) {
        load.get();
      }

      assertThat(db.rows("SELECT id FROM rejects")).hasSize(writers);
      assertThat(db.rows("SELECT SUM(error_count) FROM winnow_run_counts"))
          .containsExactly("" + writers);
    } finally {
      threads.shutdown();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "H2"})
  void aPooledConnectionLetsGoOfItsCheckpointWhenItIsReturned(Database kind) throws SQLException {
    try (TestDatabase db = readings(kind);
        HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(db.url());
      pool.setAutoCommit(false);
      pool.setMaximumPoolSize(3);
      WinnowDataSource source =
          WinnowDataSource.builder(pool)
              .option("checkpoint", "nightly")
              .option("run", "nightly")
              .option("rejectTable", "rejects")
              .build();

      load(source.getConnection());
      load(db.winnow(ALL));
      load(source.getConnection());

      assertLoadedOnce(db);
      assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
    }
  }

  @Test
  void aDataSourceOfOneConnectionIsRefusedAndCommitsNothing() throws SQLException {
    try (TestDatabase db = readings(Database.H2);
        Connection only = db.connect()) {
      WinnowDataSource source =
          WinnowDataSource.builder(new SingleConnectionDataSource(only, true))
              .option("rejectTable", "rejects")
              .build();

      Cases.failure("WN002", () -> load(source.getConnection()));

      assertThat(db.rows("SELECT n FROM readings")).isEmpty();
    }
  }

  @Test
  void aSecondConnectionThatWasCutIsOpenedAgain() throws SQLException {
    try (TestDatabase db = readings(Database.POSTGRESQL);
        Connection connection = db.winnow(ALL + "&stopOnErrors=0&ApplicationName=of" + db.name())) {
      Cases.insert(connection, "readings", 0);
      long own = Cases.numbers(connection, "SELECT pg_backend_pid()").get(0);
      assertThat(
              db.rows(
                  "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'of"
                      + db.name()
                      + "' AND pid <> "
                      + own))
          .containsExactly("t");

      Cases.insert(connection, "readings", -1);

      assertThat(db.rows("SELECT id FROM rejects")).hasSize(2);
      assertThat(db.rows("SELECT SUM(error_count) FROM winnow_run_counts")).containsExactly("2");
    }
  }

  @Test
  void aRowThatTheDatabasesEncodingCannotHoldIsRecordedInEscapes() throws SQLException {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute(
          "CREATE DATABASE " + db.name() + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
      String url =
          db.winnowUrl("rejectTable=rejects")
              .replaceFirst("/\\w+\\?", "/" + db.name() + "?")
              .replace("currentSchema=" + db.name(), "currentSchema=public");
      try (Connection connection = DriverManager.getConnection(url)) {
        Cases.run(connection, "CREATE TABLE notes (note TEXT)");

        Cases.batch(connection, "notes", Cases.row("é"), Cases.row("Ж"));

        assertThat(Cases.numbers(connection, "SELECT strpos(row_values, '\\u0416') FROM rejects"))
            .containsExactly(10L);
      }
    }
  }

  @Test
  void theCheckpointStaysInTheSchemaThatTheConnectionBeganIn() throws SQLException {
    try (TestDatabase db = Database.H2.create()) {
      db.execute("CREATE SCHEMA other", "CREATE TABLE other.readings (n INT CHECK (n > 0))");
      for (int pass = 0; pass < 2; pass++) {
        Connection connection = db.winnow(ALL);
        connection.setSchema("OTHER");
        load(connection);
      }

      assertThat(db.rows("SELECT n FROM other.readings")).containsExactly("1");
    }
  }

  private static void load(Connection connection) throws SQLException {
    try (connection) {
      connection.setAutoCommit(false);
      Cases.batch(connection, "readings", Cases.row(1), Cases.row(0));
      connection.commit();
    }
  }

  private static void assertLoadedOnce(TestDatabase db) {
    assertThat(db.rows("SELECT n FROM readings")).containsExactly("1");
    assertThat(db.rows("SELECT row_position FROM rejects")).containsExactly("2");
  }

  private static TestDatabase readings(Database kind) {
    TestDatabase db = kind.create();
    db.execute("CREATE TABLE readings (n INT CHECK (n > 0))");
    return db;
  }
}
