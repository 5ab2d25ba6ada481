package dev.winnow.it.proxy.postgres;

import static dev.winnow.it.proxy.postgres.RawClient.TLS_REQUEST;
import static dev.winnow.it.proxy.postgres.RawClient.VERSION_3_0;
import static dev.winnow.it.proxy.postgres.RawClient.encode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestCertificate;
import dev.winnow.proxy.Proxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Start-up, TLS and channel binding. */
class PostgresLoginTest extends RawClientFixture {
  private static final int GSS_REQUEST = 80877104;

  private final TestCertificate servers = TestCertificate.shared();

  @Test
  void encryptionThatIsNotOnOfferIsDeclined() throws IOException {
    try (RawClient client = new RawClient(proxied.port())) {
      assertThat(client.opening(GSS_REQUEST).readByte()).isEqualTo('N');
      assertThat(client.opening(TLS_REQUEST).readByte()).isEqualTo('N');
      assertThat(client.logIn(proxied.login(), VERSION_3_0)).endsWith("Z I");
    }
  }

  @Test
  void theServerNegotiatesTheVersion() throws IOException {
    try (RawClient client = new RawClient(proxied.port())) {
      List<String> answers = client.logIn(proxied.login(), VERSION_3_0 + 2, "_pq_.unknown", "1");
      assertThat(answers.get(0)).startsWith("v").contains("_pq_.unknown");
      assertThat(answers).endsWith("Z I");
    }
  }

  /** From PostgreSQL 18 on, that version has a longer key. */
  @Test
  void aCancelWorksInTheNewestVersion() throws IOException {
    try (RawClient client = new RawClient(proxied.port())) {
      client.logIn(proxied.login(), VERSION_3_0 + 2);
      client.query("DO $$ BEGIN RAISE NOTICE 'begun'; PERFORM pg_sleep(20); END $$").until("N");
      client.cancel();
      assertThat(brief(client.until("Z"))).containsExactly("E 57014", "Z I");
    }
  }

  @Test
  void aWrongPasswordGetsTheServersErrorAndNoOptionIsRead() throws IOException {
    Login right = proxied.login();
    try (RawClient client = new RawClient(proxied.port())) {
      Login wrong = new Login(right.port(), right.user(), "wrong", right.database());
      assertThat(brief(client.logIn(wrong, VERSION_3_0, "winnow.nonsense", "1")))
          .containsExactly("E 28P01");
    }
  }

  @Test
  void whatIsNoLoginIsRefused() throws IOException {
    Map<byte[], String> states =
        Map.of(
            encode(10_001), "08P01",
            encode(0x16030100), "08P01",
            encode(8, 2 << 16), "0A000",
            encode(26, VERSION_3_0, "replication", "true", ""), "0A000",
            encode(16, VERSION_3_0, "user", "u", "", 'p', 70_000), "08P01",
            encode(16, VERSION_3_0, "user", "u", "", 'Q', 5, ""), "08P01");
    for (Map.Entry<byte[], String> each : states.entrySet()) {
      try (RawClient client = new RawClient(proxied.port())) {
        assertThat(brief(client.bytes(each.getKey()).until("closed")))
            .endsWith("E " + each.getValue(), "closed");
      }
    }
  }

  @Test
  void channelBindingWorksWithTheDatabasesCertificate() throws SQLException {
    try (ProxiedDatabase proxy =
            behind(servers, "require-tls=true&target-ca=" + servers.certificate());
        Connection connection =
            DriverManager.getConnection(secure(proxy, "channelBinding=require"));
        Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (1)")).isEqualTo(1);
      assertThatThrownBy(proxy::connect).hasMessageContaining("requires TLS");
    }
  }

  @Test
  void withAnotherCertificateTheClientIsToldWhatWorks() throws SQLException {
    try (ProxiedDatabase proxy =
        behind(TestCertificate.create(), "target-ca=" + servers.certificate())) {
      assertThatThrownBy(() -> DriverManager.getConnection(secure(proxy, "channelBinding=prefer")))
          .hasMessageContainingAll("channel binding", "own certificate", "channel_binding=disable");
      DriverManager.getConnection(secure(proxy, "channelBinding=disable")).close();
    }
  }

  @Test
  void aClientWithoutTlsIsToldThatItDoesWithoutBinding() throws IOException {
    try (ProxiedDatabase proxy = behind(servers, "target-ca=" + servers.certificate());
        RawClient client = new RawClient(proxy.port())) {
      List<String> answers = client.logIn(proxy.login(), VERSION_3_0);
      assertThat(answers.get(0)).startsWith("N").contains("channel binding");
      assertThat(answers).endsWith("Z I");
    }
  }

  @Test
  void aCancelMayComeOverTls() throws Exception {
    try (ProxiedDatabase proxy = behind(servers, "target-ca=" + servers.certificate());
        RawClient client = RawClient.loggedIn(proxy.login())) {
      client.query("DO $$ BEGIN RAISE NOTICE 'begun'; PERFORM pg_sleep(20); END $$").until("N");
      client.cancel(servers);
      assertThat(brief(client.until("Z"))).containsExactly("E 57014", "Z I");
    }
  }

  @Test
  void bytesSentAheadOfTheHandshakeAreNotTakenForSecureOnes() throws IOException {
    try (ProxiedDatabase proxy = behind(servers, "target-tls=off");
        RawClient client = new RawClient(proxy.port())) {
      assertThat(client.opening(TLS_REQUEST).opening(VERSION_3_0, "user", "u", "").readByte())
          .isEqualTo('S');
      int alert = 0x15;
      assertThat(client.readByte()).isIn(alert, -1);
    }
  }

  @Test
  void aPasswordThatCameByTlsIsNotSentOnInClear() throws Exception {
    try (ServerSocket target = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ProxiedDatabase proxy =
            behind(
                servers, "target-tls=off&target=postgresql://127.0.0.1:" + target.getLocalPort())) {
      CompletableFuture<String> received =
          CompletableFuture.supplyAsync(() -> askForPassword(target));
      assertThatThrownBy(() -> DriverManager.getConnection(secure(proxy, "")))
          .hasMessageContaining("clear text");
      assertThat(received.get()).contains("user").doesNotContain(proxy.login().password());
    }
  }

  @Test
  void theDemoTakesTheWorkedExample(@TempDir Path folder) throws IOException, SQLException {
    Map<String, String> settings =
        Map.of("listen", "0", "rejectFile", folder.resolve("rejects").toString());
    try (Proxy demo = Proxy.start(settings);
        RawClient client = RawClient.loggedIn(new Login(demo.port(), "anyone", "", "demo"))) {
      assertThat(client.ask("SET winnow.maxErrors = 2; BEGIN; INSERT INTO claims VALUES (1)"))
          .endsWith("C INSERT 0 1", "Z T");
      client.parse("a", "INSERT INTO claim_lines VALUES ($1, $2, $3, 1.5)");
      assertThat(
              brief(
                  client
                      .call("a", "11", "1", "1")
                      .call("a", "12", "1", "9")
                      .call("a", "x", "1", "1")
                      .sync()))
          .filteredOn(answer -> answer.matches("[CEZ] .*"))
          .containsExactly("C INSERT 0 1", "C INSERT 0 0", "C INSERT 0 0", "Z T");
      client.ask("INSERT INTO claims VALUES (2)");
      assertThat(brief(client.ask("INSERT INTO claim_lines VALUES (21, 2, 1, 1), (22, 2, 9, 1)")))
          .endsWith("E WN001", "Z T");
      assertThat(client.ask("COMMIT")).containsExactly("C COMMIT", "Z I");
      assertThat(client.ask("SELECT id FROM claims UNION SELECT id FROM claim_lines ORDER BY 1"))
          .filteredOn(answer -> answer.startsWith("D"))
          .containsExactly("D 1", "D 11");

      client.ask(
          "CREATE TABLE p (id serial PRIMARY KEY, n int UNIQUE); CREATE TABLE c (p int REFERENCES p)");
      assertThat(client.ask("INSERT INTO p (n) VALUES (1), (1), (2);"))
          .contains("C INSERT 0 2", "Z I");
      assertThat(
              client.ask("CREATE TABLE q (id int PRIMARY KEY); INSERT INTO q VALUES (1), (1), (2)"))
          .contains("C INSERT 0 2", "Z I");

      try (Connection connection =
              DriverManager.getConnection(
                  "jdbc:postgresql://127.0.0.1:" + demo.port() + "/demo", "anyone", "");
          PreparedStatement insert = connection.prepareStatement("INSERT INTO claims VALUES (?)")) {
        connection.setAutoCommit(false);
        for (int id : new int[] {1, 7}) {
          insert.setInt(1, id);
          insert.addBatch();
        }
        assertThat(insert.executeBatch()).containsExactly(0, 1);
        connection.commit();
      }
    }
  }

  private ProxiedDatabase behind(TestCertificate own, String settings) {
    return ProxiedDatabase.before(
        proxied.db(), "tls-cert=" + own.certificate() + "&tls-key=" + own.key() + "&" + settings);
  }

  private static String secure(ProxiedDatabase proxy, String options) {
    return proxy.url(options).replace("sslmode=disable", "sslmode=require");
  }

  /** Plays a server that wants the password as it is, and gives all that it is sent. */
  private static String askForPassword(ServerSocket target) {
    try (Socket socket = target.accept()) {
      socket.getOutputStream().write(encode('R', 8, 3));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
