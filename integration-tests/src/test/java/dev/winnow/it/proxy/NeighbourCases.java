package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** No client harms another, in a proxy with a small heap. Each front has a subclass. */
@Timeout(60)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class NeighbourCases {
  private static final int LARGE_ROWS = 16_000;

  /** A client that has logged in, and is sent whatever bytes. */
  public record Raw(Socket socket, Callable<String> answer) {}

  private final Database kind;
  private final List<AutoCloseable> opened = new ArrayList<>();
  private TestDatabase db;
  private ProxyProcess proxy;

  protected NeighbourCases(Database kind) {
    this.kind = kind;
  }

  protected abstract Raw logIn(Login login) throws Exception;

  /** The bytes that run a text of under 16 MiB. */
  protected abstract byte[] query(String sql) throws IOException;

  /** Loads lines of tab-separated values into t, by COPY or LOAD DATA. */
  protected abstract void stream(Connection client, InputStream lines) throws Exception;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    db = kind.create();
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, note TEXT)");
    proxy = new ProxyProcess(folder, "256m", "", "--target", ProxiedDatabase.target(db));
  }

  @AfterEach
  void clear() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
    opened.clear();
    db.execute("TRUNCATE TABLE t");
  }

  @AfterAll
  void end() {
    proxy.close();
    db.close();
  }

  @Test
  void aClientThatNeverReadsItsResultMakesWayButAPausedLoadNeedNot() throws Exception {
    Connection slow = connect(proxy.port);
    PipedOutputStream lines = closedLater(new PipedOutputStream());
    InputStream source = new PipedInputStream(lines, 1 << 20);
    FutureTask<Void> paused =
        new FutureTask<>(
            () -> {
              stream(slow, source);
              return null;
            });
    new Thread(paused).start();
    lines.write(lines(100_000, 500, "x".repeat(1_000)));

    Raw deaf = raw(proxy.port);
    deaf.socket().getOutputStream().write(query(largeWithResult()));
    assertThat(deaf.socket().getInputStream().read()).isPositive();
    assertThat(proxy.get("/metrics")).containsPattern("memory_bytes (9\\.\\d+E7|1\\.\\d+E8)");

    assertThat(update(connect(proxy.port), large(0))).isEqualTo(LARGE_ROWS);
    assertThat(proxy.get("/metrics")).contains("refused_total{reason=\"stalled\"} 1.0");
    lines.close();
    paused.get();
    assertThat(db.rows("SELECT COUNT(*) FROM t WHERE id BETWEEN 100000 AND 199999"))
        .containsExactly("500");
  }

  @Test
  void clientsThatStallWithinAMessageHoldNoMemoryAndMayStillFinish() throws Exception {
    byte[] message = query("SELECT LENGTH('" + "x".repeat(900_000) + "')");
    List<Raw> stalled = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      stalled.add(raw(proxy.port));
      stalled
          .get(i)
          .socket()
          .getOutputStream()
          .write(message, 0, i % 2 == 0 ? 9 : message.length - 1);
    }
    assertThat(update(connect(proxy.port), large(0))).isEqualTo(LARGE_ROWS);

    stalled.get(0).socket().getOutputStream().write(message, 9, message.length - 9);
    assertThat(stalled.get(0).answer().call()).contains("900000");
  }

  @Test
  void denseTextIsRefusedAndTheConnectionGoesOn() throws Exception {
    Raw client = raw(proxy.port);
    for (String sql :
        List.of(
            "INSERT INTO t VALUES (1, " + "+(".repeat(5_000_000) + ")",
            "/* ' */ INSERT INTO t (id) VALUES " + "(1),".repeat(2_000_000) + "(1)",
            "a;".repeat(2_000_000))) {
      client.socket().getOutputStream().write(query(sql));
      assertThat(client.answer().call()).contains("WN006", "-Xmx");
    }
    client.socket().getOutputStream().write(query("SELECT 41 + 1"));
    assertThat(client.answer().call()).contains("42");
  }

  @Test
  void theStallTimeoutEndsClientsThatNobodyWaitsForButNoIdleOne() throws Exception {
    ProxiedDatabase own = ownProxy("stall-timeout=500ms");
    Connection idle = connect(own.port());
    Raw deaf = raw(own.port());
    deaf.socket().getOutputStream().write(query(largeWithResult()));
    Raw mute = raw(own.port());
    mute.socket().getOutputStream().write(query("SELECT '" + "x".repeat(900_000) + "'"), 0, 9);
    assertThat(new String(mute.socket().getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .contains("--stall-timeout");
    ProxyProcess.await(() -> page(own, "/metrics").contains("winnow_connections_open 1.0"));
    assertThat(update(idle, "INSERT INTO t VALUES (1, 'a')")).isOne();
  }

  /** Its text is too long for the client's own allowance, as one with a list of keys is. */
  @Test
  void anOrdinaryQuerysReaderMayPausePastTheStallTimeout() throws Exception {
    ProxiedDatabase own = ownProxy("stall-timeout=250ms");
    Raw reader = raw(own.port());
    String sql =
        "SELECT REPEAT('x', 16000000), REPEAT('y', 16000000) WHERE 1 IN (%s1)"
            .formatted("1234567,".repeat(10_000));
    reader.socket().getOutputStream().write(query(sql));
    InputStream answer = reader.socket().getInputStream();
    assertThat(answer.read()).isPositive();
    Raw deaf = raw(own.port());
    deaf.socket().getOutputStream().write(query(largeWithResult()));
    ProxyProcess.await(() -> !page(own, "/metrics").contains("winnow_connections_open 2.0"));

    assertThat(answer.readNBytes(32_000_000).length).isEqualTo(32_000_000);
  }

  @Test
  void rolledBackLoadsCannotTakeTheRoomForOthersRejects() throws Exception {
    ProxiedDatabase own = ownProxy("rejectFileCap=4MB");
    Connection honest = connect(own.port());
    // Committed rejects use up no share.
    for (int id = 0; id < 2; id++) {
      stream(honest, new ByteArrayInputStream(repeats(id, 800)));
    }
    for (int tries = 0; tries < 3; tries++) {
      Connection greedy = connect(own.port());
      greedy.setAutoCommit(false);
      assertThatThrownBy(() -> stream(greedy, new ByteArrayInputStream(repeats(5, 10_000))))
          .hasMessageContaining("--reject-share");
      greedy.rollback();
    }
    assertThat(Files.size(own.rejectFile())).isLessThan(3 << 20);
    assertThat(page(own, "/health")).isEqualTo("ok\n");
    stream(honest, new ByteArrayInputStream(repeats(2, 50)));
    assertThat(db.rows("SELECT id FROM t ORDER BY id")).containsExactly("0", "1", "2");
  }

  @Test
  void healthFailsAtTheCapUntilThereIsRoom() throws Exception {
    ProxiedDatabase own = ownProxy("rejectFileCap=2KB");
    Connection client = connect(own.port());
    assertThatThrownBy(() -> stream(client, new ByteArrayInputStream(repeats(1, 20))))
        .hasMessageContaining("rejectFileCap");
    assertThat(page(own, "/health")).contains("Rejects cannot be stored", "rejectFileCap");
    assertThat(update(client, "INSERT INTO t VALUES (2, 'a'), (3, 'b')")).isEqualTo(2);

    Files.delete(own.rejectFile());
    Files.delete(own.rejectFile().getParent());
    assertThat(page(own, "/health")).contains("its folder does not exist");
    Files.createDirectory(own.rejectFile().getParent());
    assertThat(page(own, "/health")).isEqualTo("ok\n");
    assertThat(own.rejectFile().getParent()).isEmptyDirectory();
  }

  @Test
  void healthFailsWhileTheRejectTableCannotBeWritten() throws Exception {
    String url =
        db.url()
            .replaceFirst("user=winnow&password=[^&]*&", "")
            .replaceFirst("\\?.*?(currentSchema=\\w+|$).*", "?$1");
    ProxiedDatabase own =
        ownProxy(
            "rejectTable=rejects&side-user=winnow&side-url=%s&side-password=%s"
                .formatted(url, db.login().password()));
    assertThat(page(own, "/health")).isEqualTo("ok\n");
    db.execute("ALTER TABLE rejects RENAME COLUMN id TO other");
    assertThat(page(own, "/health")).contains("cannot write the table rejects");
    db.execute("ALTER TABLE rejects RENAME COLUMN other TO id");
    assertThat(page(own, "/health")).isEqualTo("ok\n");
  }

  @Test
  void noWayOfNamingALimitPassesTheCeiling() throws Exception {
    Connection client = connect(ownProxy("error-ceiling=3").port());
    client.setAutoCommit(false);
    for (boolean scoped : List.of(true, false)) {
      for (String option :
          List.of(
              "stopOnErrors=4",
              "stopOnErrors=0",
              "maxErrors=4",
              "errorScope=1s",
              "orphanRowHandling=ignore",
              "duplicateParentRowHandling=firstRow")) {
        assertThatThrownBy(() -> set(client, scoped, option))
            .hasMessageContaining("--error-ceiling");
        client.rollback();
      }
    }
    set(client, true, "maxErrorPercent=100");
    set(client, true, "minRowsForPercent=1");
    assertThatThrownBy(() -> stream(client, new ByteArrayInputStream(repeats(1, 5))))
        .hasMessageContaining("maxErrors=3");
    client.rollback();
    set(client, true, "stopOnErrors=3");
    stream(client, new ByteArrayInputStream(repeats(1, 4)));
    client.commit();
    assertThat(db.rows("SELECT id FROM t")).containsExactly("1");
  }

  @Test
  void aClientSetsTheOptionsForStreamsButNotTheFilesSizes() throws Exception {
    Connection client = connect(proxy.port);
    for (String option :
        List.of("errorScope=10m", "identicalRows=ignore", "orphanRowHandling=fail")) {
      set(client, false, option);
      try (ResultSet shown =
          client.createStatement().executeQuery("SHOW winnow." + option.split("=", 2)[0])) {
        shown.next();
        assertThat(option).endsWith("=" + shown.getString(1));
      }
    }
    for (String option : List.of("rejectFileSize=1KB", "rejectFileCap=1TB")) {
      assertThatThrownBy(() -> set(client, false, option))
          .hasMessageContaining("A client cannot set");
    }
  }

  private void set(Connection client, boolean scoped, String option) throws SQLException {
    String start =
        kind == Database.POSTGRESQL
            ? (scoped ? "SET LOCAL winnow." : "SET winnow.")
            : (scoped ? "SET @winnow_local_" : "SET @winnow_");
    update(client, start + option.replace("=", " = '") + "'");
  }

  private String largeWithResult() {
    return kind == Database.POSTGRESQL
        ? large(200_000).replace("INTO t", "INTO " + db.name() + ".t") + " RETURNING note, note"
        : "SELECT v, v FROM (SELECT '" + "x".repeat(16_000_000) + "' AS v) AS one";
  }

  /** An ordinary insert of 16 MB. */
  private static String large(int firstId) {
    String note = "x".repeat(990);
    return IntStream.range(firstId, firstId + LARGE_ROWS)
        .mapToObj(id -> "(" + id + ",'" + note + "')")
        .collect(Collectors.joining(",", "INSERT INTO t VALUES ", ""));
  }

  private static byte[] lines(int firstId, int count, String note) {
    return IntStream.range(firstId, firstId + count)
        .mapToObj(id -> id + "\t" + note + "\n")
        .collect(Collectors.joining())
        .getBytes(StandardCharsets.UTF_8);
  }

  /** One good row, and then its duplicates. */
  private static byte[] repeats(int id, int count) {
    return (id + "\tx\n").repeat(count).getBytes(StandardCharsets.UTF_8);
  }

  private static int update(Connection client, String sql) throws SQLException {
    return client.createStatement().executeUpdate(sql);
  }

  private static String page(ProxiedDatabase own, String path) throws IOException {
    return ProxyProcess.get(
        own.proxy().announcement().replaceAll(".* (http:.*)/metrics", "$1"), path);
  }

  private ProxiedDatabase ownProxy(String options) {
    return closedLater(ProxiedDatabase.undeclaredBefore(db, "metrics=0&" + options));
  }

  private Connection connect(int port) throws SQLException {
    String localFiles = kind == Database.MYSQL ? "allowLoadLocalInfile=true" : "";
    return closedLater(DriverManager.getConnection(db.urlAt(port, localFiles)));
  }

  private Raw raw(int port) throws Exception {
    Raw client = logIn(db.login().at(port));
    closedLater(client.socket());
    return client;
  }

  private <T extends AutoCloseable> T closedLater(T resource) {
    opened.add(0, resource);
    return resource;
  }
}
