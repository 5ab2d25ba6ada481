package dev.winnow.it.proxy.clients;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestCertificate;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Puts real clients through a {@link ScenarioSuite} for each of their ways to insert. */
abstract class ClientCases {
  final Database kind;
  TestDatabase plain;
  ProxiedDatabase proxied;

  ClientCases(Database kind) {
    this.kind = kind;
  }

  @BeforeEach
  void createDatabases() {
    plain = kind.create();
    proxied = ProxiedDatabase.create(kind, "onStop=commit");
  }

  @AfterEach
  void dropDatabases() {
    if (proxied != null) {
      proxied.close();
      plain.close();
    }
  }

  void check(Client client, String... ways) throws IOException, SQLException {
    proxied
        .db()
        .execute("CREATE TABLE products (id INT PRIMARY KEY)", "INSERT INTO products VALUES (1)");
    List<ScenarioSuite> trials =
        Stream.of(ways).map(way -> new ScenarioSuite(way, plain, proxied)).toList();

    Map<String, List<String>> printed =
        client.play(trials.stream().flatMap(trial -> trial.sessions().stream()).toList());

    assertAll(
        trials.stream().flatMap(trial -> trial.checks(printed, client instanceof JdbcClient)));
  }

  /** Another proxy, with TLS on both legs and the database's own certificate. */
  ProxiedDatabase secured() {
    TestCertificate own = TestCertificate.shared();
    return ProxiedDatabase.before(
        proxied.db(),
        "tls-cert=%1$s&tls-key=%2$s&target-ca=%1$s".formatted(own.certificate(), own.key()));
  }

  /** A schema with triggers, routines, views and rows, for a command-line client to run. */
  static byte[] claimsScript(String file) throws IOException {
    return Files.readString(ScriptedClient.FOLDER.resolve(file))
        .replace("{all bytes}", Samples.ALL_BYTES)
        .getBytes(StandardCharsets.UTF_8);
  }
}
