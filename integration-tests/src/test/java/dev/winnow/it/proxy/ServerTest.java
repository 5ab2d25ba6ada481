package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestCertificate;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.proxy.Proxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the server adds to either protocol, on real databases and through the vendors' clients. */
@Timeout(120)
class ServerTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

  private static final class Stranger {
    static final TestCertificate CERTIFICATE = TestCertificate.create();
  }

  /** A new account on MySQL is not in caching_sha2_password's cache. MariaDB's are native. */
  @ParameterizedTest
  @CsvSource({
    "MYSQL,true,verify",
    "MYSQL,true,off",
    "MYSQL,false,verify",
    "MYSQL,true,mirror",
    "MYSQL,false,mirror",
    "MARIADB,true,verify",
    "MARIADB,true,off",
    "MARIADB,false,verify",
    "POSTGRESQL,true,verify",
    "POSTGRESQL,true,off",
    "POSTGRESQL,false,verify",
    "POSTGRESQL,false,mirror"
  })
  void aNewAccountLogsInWithTlsOnEitherLeg(Database kind, boolean clientTls, String mode)
      throws SQLException {
    String trust = mode.equals("off") ? "" : "&target-ca=" + TestCertificate.shared().certificate();
    try (ProxiedDatabase proxied =
        ProxiedDatabase.create(kind, ownCertificate() + "&target-tls=" + mode + trust)) {
      TestDatabase db = proxied.db();
      db.execute(TABLE);
      String url = clientTls ? withTls(proxied) : proxied.url("");
      if (kind != Database.POSTGRESQL) {
        String account = db.name() + "@'127.0.0.1'";
        db.execute(
            "CREATE USER %s IDENTIFIED BY '%s'".formatted(account, db.login().password()),
            "GRANT ALL ON %s.* TO %s".formatted(db.name(), account));
        url = url.replace("user=winnow&", "user=" + db.name() + "&");
      }

      try (Connection client = DriverManager.getConnection(url);
          Statement statement = client.createStatement()) {
        assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (1), (2)")).isEqualTo(2);
        assertThat(databaseSeesTls(kind, statement))
            .isEqualTo(mode.equals("mirror") ? clientTls : mode.equals("verify"));
      }
      // The second login finds the account cached, and may resume the TLS sessions.
      try (Connection again = DriverManager.getConnection(url)) {
        assertThat(again.isValid(0)).isTrue();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void withNoCertificateGivenTlsIsOfferedAsTheTargetOffersIt(Database kind) throws SQLException {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(kind, "");
        Connection client = DriverManager.getConnection(withTls(proxied));
        Statement statement = client.createStatement()) {
      assertThat(databaseSeesTls(kind, statement)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aTargetWithAnotherCertificateIsRefused(Database kind) {
    try (ProxiedDatabase proxied =
        ProxiedDatabase.create(kind, "target-ca=" + Stranger.CERTIFICATE.certificate())) {
      assertThatThrownBy(proxied::connect).hasMessageContainingAll("not signed by", "--target-ca");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void aClientWithoutTlsCanBeTurnedAway(Database kind) throws SQLException {
    try (ProxiedDatabase proxied =
        ProxiedDatabase.create(
            kind, ownCertificate() + "&require-tls=true&target-tls=unverified")) {
      assertThatThrownBy(proxied::connect).hasMessageContaining("TLS");
      try (Connection client = DriverManager.getConnection(withTls(proxied))) {
        assertThat(client.isValid(0)).isTrue();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aClientPastTheLimitIsToldWhy(Database kind) throws SQLException {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(kind, "max-connections=1");
        Connection first = proxied.connect()) {
      assertThatThrownBy(proxied::connect).hasMessageContaining("--max-connections");
      assertThat(first.isValid(0)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void aStalledLoginIsToldWhy(Database kind) throws IOException {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(kind, "login-timeout=500ms");
        Socket stalled = new Socket(InetAddress.getLoopbackAddress(), proxied.port())) {
      stalled.setSoTimeout(60_000);
      stalled.getOutputStream().write(0);

      assertThat(new String(stalled.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1))
          .contains("login");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void rejectsInATableOutliveARollbackAndARunSharesItsLimit(Database kind)
      throws SQLException, IOException {
    try (TestDatabase db = kind.create()) {
      db.execute(TABLE, "INSERT INTO t VALUES (1)");
      Map<String, String> settings =
          Map.of(
              "listen",
              "0",
              "target",
              ProxiedDatabase.target(db),
              "side-url",
              db.url(),
              "rejectTable",
              "rejects",
              "run",
              "nightly",
              "stopOnErrors",
              "1");
      try (Proxy proxy = Proxy.start(settings);
          Connection first = DriverManager.getConnection(db.urlAt(proxy.port(), ""));
          Connection second = DriverManager.getConnection(db.urlAt(proxy.port(), ""))) {
        first.setAutoCommit(false);
        first.createStatement().execute("INSERT INTO t VALUES (1), (2)");
        first.commit();
        second.setAutoCommit(false);

        assertThatThrownBy(
                () -> {
                  second.createStatement().execute("INSERT INTO t VALUES (3), (1)");
                  second.commit();
                })
            .isInstanceOfSatisfying(
                SQLException.class, stop -> assertThat(stop.getSQLState()).isEqualTo("WN001"));
        second.rollback();
      }
      assertThat(db.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
      assertThat(db.rows("SELECT COUNT(*) FROM rejects")).containsExactly("2");
    }
  }

  @Test
  void channelBindingHoldsWithTheDatabasesOwnCertificate() throws SQLException {
    try (ProxiedDatabase proxied =
            ProxiedDatabase.create(
                Database.POSTGRESQL,
                ownCertificate() + "&target-ca=" + TestCertificate.shared().certificate());
        Connection client =
            DriverManager.getConnection(withTls(proxied) + "&channelBinding=require")) {
      assertThat(client.isValid(0)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void anInsertThatOutlastsTheShutdownStoresNothing(Database kind) throws Exception {
    try (ProxiedDatabase proxied =
            ProxiedDatabase.create(
                kind, ownCertificate() + "&target-tls=unverified&shutdown-timeout=50ms");
        Connection blocker = proxied.db().connect();
        Connection client = DriverManager.getConnection(withTls(proxied))) {
      proxied.db().execute(TABLE);
      blocker.setAutoCommit(false);
      blocker.createStatement().execute("INSERT INTO t VALUES (2)");
      Future<Integer> running =
          BlockedStatement.update(proxied.db(), client, "INSERT INTO t VALUES (1), (2), (3)");

      proxied.proxy().close();
      blocker.rollback();

      assertThatThrownBy(running::get).hasCauseInstanceOf(SQLException.class);
      // This waits for the lost session to end, and would fail if that had committed.
      proxied.db().execute("INSERT INTO t VALUES (1), (2), (3)");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void aStatementOverTlsIsAnsweredDuringTheShutdown(Database kind) throws Exception {
    try (ProxiedDatabase proxied =
            ProxiedDatabase.create(kind, ownCertificate() + "&target-tls=unverified");
        Connection blocker = proxied.db().connect();
        Connection client = DriverManager.getConnection(withTls(proxied));
        Connection idle = proxied.connect()) {
      proxied.db().execute(TABLE);
      blocker.setAutoCommit(false);
      blocker.createStatement().execute("INSERT INTO t VALUES (2)");
      Future<Integer> running =
          BlockedStatement.update(proxied.db(), client, "INSERT INTO t VALUES (1), (2), (3)");

      Future<?> closed = CompletableFuture.runAsync(proxied.proxy()::close);
      while (idle.isValid(0)) {
        Thread.onSpinWait();
      }
      blocker.rollback();

      assertThat(running.get()).isEqualTo(3);
      closed.get();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void aPacketPastTheLimitIsRefusedByName(Database kind) throws SQLException {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(kind, "max-packet=64K");
        Connection client = proxied.connect()) {
      assertThatThrownBy(
              () -> client.createStatement().execute("SELECT '" + "x".repeat(8 << 20) + "'"))
          .hasMessageContaining("--max-packet");
    }
  }

  private static String ownCertificate() {
    return "tls-cert="
        + TestCertificate.shared().certificate()
        + "&tls-key="
        + TestCertificate.shared().key();
  }

  private static String withTls(ProxiedDatabase proxied) {
    return proxied
        .url("")
        .replace("sslMode=DISABLED", "sslMode=REQUIRED")
        .replace("sslMode=disable", "sslMode=trust")
        .replace("sslmode=disable", "sslmode=require");
  }

  private static boolean databaseSeesTls(Database kind, Statement statement) throws SQLException {
    String query =
        kind == Database.POSTGRESQL
            ? "SELECT 1, COALESCE(cipher, '') FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
            : "SHOW SESSION STATUS LIKE 'Ssl_cipher'";
    try (ResultSet row = statement.executeQuery(query)) {
      assertThat(row.next()).isTrue();
      return !row.getString(2).isEmpty();
    }
  }
}
