package dev.winnow.it.proxy.postgres;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** One database and one proxy for all tests of a class, with fresh tables for each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RawClientFixture {
  ProxiedDatabase proxied;

  @BeforeAll
  void start() {
    proxied = ProxiedDatabase.create(Database.POSTGRESQL, "max-packet=1M&excludeTables=strict");
  }

  @AfterAll
  void stop() {
    proxied.close();
  }

  @BeforeEach
  void freshTables() {
    proxied
        .db()
        .execute(
            "DROP TABLE IF EXISTS t, s, strict, line, claim, made CASCADE;"
                + "CREATE TABLE t (id int PRIMARY KEY, note varchar(5));"
                + "CREATE TABLE s (id serial PRIMARY KEY, code int UNIQUE);"
                + "CREATE TABLE strict (id int PRIMARY KEY);"
                + "CREATE TABLE claim (id int PRIMARY KEY);"
                + "CREATE TABLE line (id int PRIMARY KEY, claim int REFERENCES claim, n int CHECK (n > 0))");
  }

  RawClient connect(Login login, String options) throws IOException {
    return RawClient.loggedIn(login, "search_path", proxied.db().name(), "options", options);
  }

  RawClient connect(String options) throws IOException {
    return connect(proxied.login(), options);
  }

  List<String> ids(String table) {
    return proxied.db().rows("SELECT id FROM " + table + " ORDER BY id");
  }

  /** Errors and notices by their states alone, and RowDescriptions without their content. */
  static List<String> brief(List<String> answers) {
    return answers.stream()
        .map(answer -> answer.replaceFirst("(?s)^([EN] \\w{5}|T) .*", "$1"))
        .toList();
  }
}
