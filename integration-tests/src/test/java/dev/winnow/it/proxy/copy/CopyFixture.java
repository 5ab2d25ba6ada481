package dev.winnow.it.proxy.copy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** One proxy for a class, and for each test an empty schema, reject file and two connections. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CopyFixture {
  ProxiedDatabase proxy;
  TestDatabase db;
  Connection direct;
  Connection proxied;
  private int rejectsSeen;

  @BeforeAll
  void start() {
    proxy = ProxiedDatabase.create(Database.POSTGRESQL, "");
    db = proxy.db();
  }

  @BeforeEach
  void connect() throws SQLException {
    db.execute("DROP SCHEMA " + db.name() + " CASCADE", "CREATE SCHEMA " + db.name());
    direct = db.connect();
    proxied = proxy.connect();
    newRejects();
  }

  @AfterEach
  void disconnect() throws SQLException {
    direct.close();
    proxied.close();
  }

  @AfterAll
  void stop() {
    if (proxy != null) {
      proxy.close();
    }
  }

  long copy(String sql, String data) throws SQLException {
    return CopyClient.in(proxied, sql, data);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = proxied.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The records since this was last called. */
  List<JsonNode> newRejects() {
    List<JsonNode> all = proxy.rejects();
    List<JsonNode> fresh = all.subList(rejectsSeen, all.size());
    rejectsSeen = all.size();
    return fresh;
  }

  /** Each new record as its line, its first code and that code's columns. */
  List<String> faults() {
    return newRejects().stream()
        .map(
            reject ->
                "%s %s %s"
                    .formatted(
                        reject.at("/source/line").asText(),
                        reject.at("/error_codes/0").asText(),
                        reject.at("/error_fields/0").asText())
                    .strip())
        .toList();
  }

  /** The failure of some work, or null. */
  static SQLException failure(Work work) {
    try {
      work.run();
      return null;
    } catch (SQLException failure) {
      return failure;
    }
  }

  interface Work {
    void run() throws SQLException;
  }
}
