package dev.winnow.it.proxy.postgres;

import static dev.winnow.it.proxy.postgres.RawClient.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.support.Relay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What the server says unasked, and how a session ends. */
class PostgresRelayTest extends RawClientFixture {
  private static final String INSERT = "INSERT INTO t VALUES ($1, $2)";

  @Test
  void anIdleClientHearsOfANotificationAndOfItsEnd() throws IOException {
    try (RawClient client = connect("")) {
      String channel = proxied.db().name();
      String process =
          client.ask("LISTEN " + channel + "; SELECT pg_backend_pid()").get(2).substring(2);
      proxied.db().execute("NOTIFY " + channel + ", 'news'");
      assertThat(client.next()).isEqualTo("A " + channel + " news");
      proxied.db().rows("SELECT pg_terminate_backend(" + process + ")");
      assertThat(brief(client.until("closed"))).containsExactly("E 57P01", "closed");
    }
  }

  @Test
  void aDatabaseThatDiesInAnInsertGivesNoSuccess() throws IOException {
    proxied
        .db()
        .execute(
            "CREATE OR REPLACE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5); RETURN NULL; END $$; CREATE CONSTRAINT TRIGGER die AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION die()");
    try (RawClient client = connect("")) {
      assertThat(brief(client.ask("INSERT INTO t VALUES (1)")))
          .containsExactly("E 57P01", "closed");
    }
    assertThat(ids("t")).isEmpty();
  }

  @Test
  void aBrokenConnectionIsAnError() throws IOException {
    try (Relay relay = new Relay(proxied.db().url());
        ProxiedDatabase behind = behind(relay);
        RawClient client = connect(behind.login(), "")) {
      client.ask("BEGIN; INSERT INTO t VALUES (1)");
      relay.cut();
      assertThat(brief(client.until("closed"))).containsExactly("E 08006", "closed");
    }
  }

  @Test
  void cleanInsertsCostFewRoundTrips() throws IOException {
    try (Relay relay = new Relay(proxied.db().url());
        ProxiedDatabase behind = behind(relay);
        RawClient client = connect(behind.login(), "")) {
      // Other tests have left placeholders for tables named t, which cost a trip.
      client.ask("CREATE TABLE lone_rows (id INT PRIMARY KEY)");
      client.ask("INSERT INTO lone_rows VALUES (1)");
      relay.takeRoundTrips();
      client.ask("INSERT INTO lone_rows VALUES (2)");
      assertThat(relay.takeRoundTrips()).as("under auto-commit").isEqualTo(1);
      client.ask("BEGIN; INSERT INTO t VALUES (3, 'x')");
      relay.takeRoundTrips();
      client.ask("INSERT INTO t VALUES (4, 'x'), (5, 'x')");
      assertThat(relay.takeRoundTrips()).as("in a transaction").isEqualTo(1);
      for (int id = 100; id < 200; id++) {
        client.run(INSERT, String.valueOf(id), "x");
      }
      assertThat(client.sync()).filteredOn("C INSERT 0 1"::equals).hasSize(100);
      assertThat(relay.takeRoundTrips()).as("a pipeline").isLessThanOrEqualTo(4);
    }
  }

  @Test
  void aClientThatVanishesIsRolledBack() throws IOException {
    try (RawClient client = connect("")) {
      assertThat(client.run(INSERT, "1", "x").send('H').until("C")).endsWith("C INSERT 0 1");
    }
    // This waits for the other transaction to end.
    proxied.db().execute("INSERT INTO t VALUES (1, 'mine')");
    assertThat(proxied.db().rows("SELECT note FROM t")).containsExactly("mine");
  }

  /** So does PostgreSQL 15, but 18 leaves the transaction open. */
  @Test
  void aQueryEndsAPipelineThatHasNoSync() throws IOException {
    try (RawClient client = connect("")) {
      assertThat(client.run(INSERT, "1", "x").ask("SELECT count(*) FROM t"))
          .endsWith("D 1", "C SELECT 1", "Z I");
      assertThat(
              brief(
                  client
                      .run("INSERT INTO strict VALUES (1)")
                      .ask("INSERT INTO missing VALUES (1)")))
          .endsWith("E 42P01", "Z I");
    }
    assertThat(ids("t")).containsExactly("1");
    assertThat(ids("strict")).isEmpty();
  }

  @Test
  void aDeepPipelineWithLargeAnswersDoesNotBlock() throws Exception {
    int rounds = 150;
    String large = "x".repeat(100_000);
    try (RawClient client = connect("")) {
      client.parse("a", INSERT).parse("b", "SELECT $1::text");
      for (int i = 0; i < rounds; i++) {
        client.call("b", large).call("b", large).call("a", String.valueOf(i), "x");
      }
      client.send('S');
      CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> push(client));
      int rows = 0;
      for (String answer = client.read(); !answer.equals("Z I"); answer = client.read()) {
        assertThat(answer.charAt(0)).isIn('1', '2', 'D', 'C');
        rows += answer.equals("D " + large) ? 1 : 0;
      }
      sent.get();
      assertThat(rows).isEqualTo(2 * rounds);
    }
    assertThat(ids("t")).hasSize(rounds);
  }

  @Test
  void aCancelStopsAnInsertBetweenTheProxysStatements() throws IOException {
    try (RawClient client = connect("")) {
      client.run(INSERT, "1", "x").send('H').until("C");
      client.cancel();
      assertThat(brief(client.run(INSERT, "2", "x").sync())).endsWith("E 57014", "Z I");
      client.cancel();
      assertThat(client.ask("INSERT INTO t VALUES (3)")).containsExactly("C INSERT 0 1", "Z I");
    }
    assertThat(ids("t")).containsExactly("3");
  }

  @Test
  void aCancelReachesTheServer() throws IOException {
    try (RawClient client = new RawClient(proxied.port())) {
      // A server that speaks 3.2 gives a longer key.
      client.logIn(proxied.login(), RawClient.VERSION_3_0 + 2);
      client.query("DO $$ BEGIN RAISE NOTICE 'begun'; PERFORM pg_sleep(20); END $$").until("N");
      client.cancel();
      assertThat(brief(client.until("Z"))).containsExactly("E 57014", "Z I");
    }
  }

  @Test
  void aCancelThatStoppedAStatementSparesTheInsertQueuedBehindIt() throws IOException {
    try (RawClient client = connect("")) {
      client.query(
          "DO $$ BEGIN PERFORM pg_sleep(0.2); RAISE NOTICE 'on'; PERFORM pg_sleep(20); END $$");
      client.run(INSERT, "1", "x").send('S').until("N");
      client.cancel();
      assertThat(brief(client.until("Z"))).containsExactly("E 57014", "Z I");
      assertThat(brief(client.until("Z"))).endsWith("C INSERT 0 1", "Z I");
    }
    assertThat(ids("t")).containsExactly("1");
  }

  @Test
  void aCancelGetsThroughAFullProxy() throws IOException {
    try (ProxiedDatabase full = ProxiedDatabase.before(proxied.db(), "max-connections=1");
        RawClient client = RawClient.loggedIn(full.login())) {
      client.query("DO $$ BEGIN RAISE NOTICE 'begun'; PERFORM pg_sleep(20); END $$").until("N");
      client.cancel();
      assertThat(brief(client.until("Z"))).containsExactly("E 57014", "Z I");
    }
  }

  @Test
  void aMessagePastTheLimitIsRefusedAndAResultIsNot() throws IOException {
    try (RawClient client = connect("")) {
      assertThat(brief(client.ask("SELECT '" + "x".repeat(1 << 20) + "'")))
          .containsExactly("E WN006", "Z I");
      assertThat(brief(client.run(INSERT, "1", "x").run(INSERT, "2", "x".repeat(1 << 20)).sync()))
          .endsWith("E WN006", "Z I");
      assertThat(client.ask("SELECT repeat('x', 3000000)").get(1)).hasSize(3_000_002);
      assertThat(client.bytes(encode('Q', Integer.MAX_VALUE)).next())
          .contains("WN006", "--max-packet");
    }
    assertThat(ids("t")).isEmpty();
  }

  @Test
  void anInsertThatReturnsMoreThanCanBeHeldIsUndone() throws IOException {
    try (RawClient client = connect("")) {
      client.ask("CREATE TABLE undone_rows (id INT PRIMARY KEY)");
      assertThat(
              brief(
                  client.ask("INSERT INTO undone_rows VALUES (1) RETURNING repeat('x', 68000000)")))
          .containsExactly("E WN006", "Z I");
    }
    assertThat(ids("undone_rows")).isEmpty();
  }

  @Test
  void aMalformedMessageEndsTheSession() throws IOException {
    for (byte[] message :
        List.of(
            encode('?', 4),
            encode('Q', 3),
            encode('Q', 5, 'x'),
            encode('B', 10, "", "", (short) 0, (short) 9))) {
      try (RawClient client = connect("")) {
        client.run(INSERT, "1", "x").send('H').until("C");
        assertThat(brief(client.bytes(message).until("closed")))
            .containsExactly("E 08P01", "closed");
      }
    }
    proxied.db().execute("INSERT INTO t VALUES (1)");
  }

  private ProxiedDatabase behind(Relay relay) {
    int port = URI.create(relay.url().substring("jdbc:".length())).getPort();
    return ProxiedDatabase.before(proxied.db(), "target=postgresql://127.0.0.1:" + port);
  }

  private static void push(RawClient client) {
    try {
      client.push();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
