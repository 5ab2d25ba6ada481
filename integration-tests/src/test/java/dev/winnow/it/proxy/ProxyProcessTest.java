package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Jvm;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** What only a process of its own shows of the proxy. */
@Timeout(120)
class ProxyProcessTest {
  @TempDir Path folder;
  private ProxyProcess proxy;
  private String heap = "256m";

  @AfterEach
  void endProcess() {
    if (proxy != null) {
      proxy.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void sigtermFinishesARunningStatementAndRollsBackTheRest(Database kind) throws Exception {
    try (TestDatabase db = kind.create();
        Connection blocker = db.connect()) {
      db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
      Files.writeString(
          folder.resolve("proxy.properties"),
          "side-url=%s\nside-user=winnow\nrejectTable=rejects\nrejectFile=rejects.jsonl\nshutdown-timeout=1m\n"
              .formatted(db.url().replaceFirst("user=winnow&password=[^&]*&", "")));
      start(
          db.login().password(),
          "--config",
          "proxy.properties",
          "--target",
          ProxiedDatabase.target(db));

      try (Connection idle = DriverManager.getConnection(db.urlAt(proxy.port, ""));
          Connection busy = DriverManager.getConnection(db.urlAt(proxy.port, ""))) {
        busy.createStatement().execute("INSERT INTO t VALUES (1), (1)");
        assertThat(proxy.get("/health")).isEqualTo("ok\n");
        assertThat(proxy.get("/metrics"))
            .contains("winnow_connections_open 2.0", "winnow_rows_written_total 1.0")
            .containsPattern("winnow_table_rejects_total\\{table=\"(\\w+\\.)?t\"} 1.0");
        blocker.setAutoCommit(false);
        blocker.createStatement().execute("INSERT INTO t VALUES (10)");
        idle.setAutoCommit(false);
        idle.createStatement().execute("INSERT INTO t VALUES (20), (20)");
        Future<Integer> running =
            BlockedStatement.update(db, busy, "INSERT INTO t VALUES (10), (11)");

        proxy.process.toHandle().destroy();
        ProxyProcess.await(() -> proxy.get("/metrics").contains("winnow_connections_open 1.0"));
        blocker.rollback();

        assertThat(running.get()).isEqualTo(2);
        // Closing would try to roll back.
        idle.abort(Runnable::run);
      }
      String log = proxy.output.lines().collect(Collectors.joining("\n"));
      assertThat(proxy.process.waitFor()).as(log).isZero();
      assertThat(log.lines().filter(line -> line.contains("WARNING A transaction that was")))
          .hasSize(2);
      assertThat(log).doesNotContain(db.login().password(), "ERROR");
      assertThat(db.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "10", "11");
      assertThat(db.rows("SELECT COUNT(*) FROM rejects")).containsExactly("2");
      assertThat(Files.readAllLines(folder.resolve("rejects.jsonl"))).hasSize(2);
    }
  }

  @Test
  void withoutATargetItServesTheDemo() throws Exception {
    start("");

    ProcessBuilder psql =
        new ProcessBuilder(
            ClientProgram.ofPostgres("psql").toString(),
            "-X",
            "-h",
            Login.HOST,
            "-p",
            String.valueOf(proxy.port),
            "-c",
            "INSERT INTO claims VALUES (1), (1), (2)");
    assertThat(Jvm.outputOf(psql.redirectErrorStream(true).start())).contains("INSERT 0 2");
    proxy.process.toHandle().destroy();

    assertThat(proxy.output.lines().collect(Collectors.joining("\n")))
        .contains("psql -h 127.0.0.1 -p " + proxy.port);
    assertThat(proxy.process.waitFor()).isZero();
    assertThat(Files.readAllLines(folder.resolve("winnow-rejects.jsonl"))).hasSize(1);
  }

  @Test
  void aRecordWhoseRejectWouldFillTheHeapIsRefused() throws Exception {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute("CREATE TABLE t (id INT, note TEXT)");
      start("", "--target", ProxiedDatabase.target(db));

      try (Connection client = DriverManager.getConnection(db.urlAt(proxy.port, ""))) {
        CopyManager copies = client.unwrap(PGConnection.class).getCopyAPI();
        String malformed = "1\ta\n" + "\1".repeat(15_000_000) + "\n";
        assertThatExceptionOfType(SQLException.class)
            .isThrownBy(() -> copies.copyIn("COPY t FROM STDIN", new StringReader(malformed)))
            .extracting(SQLException::getSQLState)
            .isEqualTo("WN006");
        assertThat(copies.copyIn("COPY t FROM STDIN", new StringReader("2\tb\n"))).isEqualTo(1);
      }
      assertThat(db.rows("SELECT id FROM t")).containsExactly("2");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aFileMayHoldMoreParentsThanTheHeapHasRoomForKeys(Database kind) throws Exception {
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY)",
          "CREATE TABLE c (pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
      Path file = folder.resolve("parents.txt");
      Files.write(file, IntStream.rangeClosed(0, 40_000).mapToObj(i -> "" + i % 40_000).toList());
      // That is room for about 31,000 keys.
      heap = "32m";
      start("", "--target", ProxiedDatabase.target(db));

      String localFiles = kind == Database.MYSQL ? "allowLoadLocalInfile=true" : "";
      try (Connection client = DriverManager.getConnection(db.urlAt(proxy.port, localFiles))) {
        String load = "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE p";
        assertThat(client.createStatement().executeUpdate(load)).isEqualTo(40_000);
      }
      assertThat(db.rows("SELECT COUNT(*) FROM p")).containsExactly("40000");
      assertThat(Files.readAllLines(folder.resolve("winnow-rejects.jsonl")))
          .singleElement()
          .asString()
          .contains("DUPLICATE_PARENT");
    }
  }

  private void start(String sidePassword, String... arguments) throws Exception {
    proxy = new ProxyProcess(folder, heap, sidePassword, arguments);
  }
}
