package dev.winnow.it.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a proxy with no option, real clients' ordinary work is as direct, and their batches load. */
class UndeclaredClientsTest {
  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, psycopg2",
    "POSTGRESQL, psycopg",
    "POSTGRESQL, asyncpg",
    "MYSQL, pymysql",
    "MARIADB, pymysql",
    "MARIADB, MySQLdb"
  })
  void onlyLoadsAreTolerant(Database kind, String client) throws IOException {
    try (TestDatabase plain = kind.create();
        ProxiedDatabase proxied = ProxiedDatabase.undeclared(kind, "")) {
      List<String> direct = play(client, plain, plain.login());
      List<String> heard = play(client, proxied.db(), proxied.login());
      assertThat(heard)
          .filteredOn(line -> !line.startsWith("load "))
          .containsExactlyElementsOf(direct)
          .anyMatch(line -> line.matches("ordinary debit (Unique|Integrity).*\\[\\(40,\\)]"));
      assertThat(heard)
          .filteredOn(line -> line.startsWith("load "))
          .containsExactlyElementsOf(expectedLoads(client));
    }
  }

  private static List<String> expectedLoads(String client) {
    List<String> loads = new ArrayList<>();
    // psycopg2 sends a statement for each row.
    loads.add(client.equals("psycopg2") ? "load executemany failed:" : "load executemany: 2 3");
    loads.add("load lone parent: 4 41 43");
    loads.add("load scope: 6");
    loads.add("load report: 2 1 1 {\"id\":5,\"note\":\"too long\"}");
    if (client.equals("psycopg2")) {
      loads.add("load query: 7 71 73");
      loads.add("load query with a bad parent failed:");
    } else if (client.equals("psycopg")) {
      loads.add("load pipeline: 7 71 73");
      loads.add("load pipeline with a bad parent failed:");
      loads.add("load pipeline claim by claim: 9 91");
    }
    return loads;
  }

  private static List<String> play(String client, TestDatabase db, Login login) throws IOException {
    String generated = db.kind() == Database.POSTGRESQL ? "SERIAL" : "INT AUTO_INCREMENT";
    db.execute(
        "CREATE TABLE account (balance INT)",
        "INSERT INTO account VALUES (100)",
        "CREATE TABLE requests (id VARCHAR(5) PRIMARY KEY)",
        "CREATE TABLE locks (name VARCHAR(5) PRIMARY KEY)",
        "CREATE TABLE counters (id INT PRIMARY KEY)",
        "CREATE TABLE tags (id " + generated + " PRIMARY KEY, name VARCHAR(5) UNIQUE)",
        "CREATE TABLE uses (tag INT, FOREIGN KEY (tag) REFERENCES tags (id))",
        "CREATE TABLE claims (id INT PRIMARY KEY, note VARCHAR(5))",
        "CREATE TABLE claim_lines (id INT PRIMARY KEY, claim INT, note VARCHAR(5), FOREIGN KEY (claim) REFERENCES claims (id))");
    Map<String, Object> settings =
        Map.of(
            "host", Login.HOST,
            "port", login.port(),
            "user", login.user(),
            "password", login.password(),
            "database", login.database(),
            "schema", db.name(),
            "returning", db.kind() != Database.MYSQL,
            "proxied", login.port() != db.login().port());
    List<String> command =
        List.of(
            ClientProgram.python(client).toString(),
            ScriptedClient.FOLDER.resolve("undeclared.py").toString(),
            client);
    return ProcessResult.run(command, Map.of(), new ObjectMapper().writeValueAsBytes(settings))
        .succeeded()
        .lines()
        .toList();
  }
}
