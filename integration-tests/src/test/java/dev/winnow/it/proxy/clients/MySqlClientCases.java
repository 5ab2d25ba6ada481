package dev.winnow.it.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestCertificate;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The clients of MySQL's protocol. */
abstract class MySqlClientCases extends ClientCases {
  @TempDir Path folder;

  MySqlClientCases(Database kind) {
    super(kind);
  }

  @Test
  void pyMySql() throws Exception {
    check(
        new ScriptedClient(ClientProgram.python("pymysql"), "with_pymysql.py"),
        "execute",
        "executemany");
  }

  @Test
  void mysqlclient() throws Exception {
    check(
        new ScriptedClient(ClientProgram.python("MySQLdb"), "with_mysqlclient.py"), "executemany");
  }

  @Test
  void pandas() throws Exception {
    check(
        new ScriptedClient(
            ClientProgram.python("pandas", "sqlalchemy", "pymysql"), "with_pandas.py"),
        "to_sql",
        "multi");
  }

  @Test
  void nodeMysql2() throws Exception {
    check(
        new ScriptedClient(ClientProgram.node("mysql2"), "with_mysql2.js"),
        "query_many",
        "query_set",
        "execute",
        "execute_many");
  }

  @Test
  void phpPdo() throws Exception {
    check(new ScriptedClient(ClientProgram.php("pdo_mysql"), "with_pdo.php"), "emulated", "native");
  }

  @Test
  void phpMysqli() throws Exception {
    check(
        new ScriptedClient(ClientProgram.php("mysqli"), "with_mysqli.php"),
        "prepared",
        "long_data",
        "multi_query");
  }

  @Test
  void mysqlShell() throws Exception {
    check(new MySqlPrograms(Database.MYSQL, folder), "literals", "load_data");
  }

  @Test
  void mariadbShell() throws Exception {
    check(new MySqlPrograms(Database.MARIADB, folder), "literals", "load_data");
  }

  @Test
  void connectorJ() throws Exception {
    JdbcClient client =
        new JdbcClient(
            plain,
            proxied.db(),
            "mysql",
            Map.of(
                "client", "useServerPrepStmts=false",
                "server", "useServerPrepStmts=true",
                "client_rewritten", "rewriteBatchedStatements=true",
                "server_rewritten", "useServerPrepStmts=true&rewriteBatchedStatements=true"));
    check(client, client.ways());
  }

  @ParameterizedTest
  @CsvSource({"MYSQL,--ssl-mode=VERIFY_IDENTITY", "MARIADB,--ssl-verify-server-cert"})
  void aShellLoadsOverVerifiedTls(Database maker, String option) throws Exception {
    proxied.db().execute("CREATE TABLE t (id INT PRIMARY KEY)");
    byte[] script =
        "INSERT INTO t VALUES (1), (1), (2); SHOW STATUS LIKE 'Ssl_version';"
            .getBytes(StandardCharsets.UTF_8);
    try (ProxiedDatabase secured = secured()) {
      ProcessResult shell =
          new MySqlPrograms(maker, folder)
              .shell(
                  secured.login(),
                  script,
                  option,
                  "--ssl-ca=" + TestCertificate.shared().certificate());

      assertThat(shell.succeeded()).contains("TLSv1");
      assertThat(secured.rejects()).hasSize(1);
    }
    assertThat(proxied.db().rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aNewAccountLogsInWithNothingConfigured(Database maker) throws Exception {
    String name = proxied.db().name();
    String user = "new_" + name;
    Login login = new Login(proxied.port(), user, proxied.login().password(), name);
    proxied
        .db()
        .execute(
            "CREATE USER %s@'127.0.0.1' IDENTIFIED BY '%s' REQUIRE SSL"
                .formatted(user, login.password()),
            "GRANT ALL ON %s.* TO %s@'127.0.0.1'".formatted(name, user),
            "CREATE TABLE t (id INT PRIMARY KEY)");

    new MySqlPrograms(maker, folder)
        .shell(login, "INSERT INTO t VALUES (1), (1), (2);".getBytes(StandardCharsets.UTF_8))
        .succeeded();

    assertThat(proxied.db().rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--opt",
        "--hex-blob --complete-insert --skip-extended-insert --single-transaction --no-autocommit"
      })
  void aDumpIsRestoredAsItWas(String options) throws Exception {
    MySqlPrograms programs = new MySqlPrograms(kind, folder);
    programs.shell(plain.login(), claimsScript("claims-mysql.sql")).succeeded();
    String dump = programs.dump(plain.login(), options.split(" "));
    assertThat(dump)
        .containsSubsequence(
            "INSERT INTO `claim_lines`",
            "TRIGGER",
            "INSERT INTO `claims`",
            "PROCEDURE",
            "VIEW `totals`");

    programs.shell(proxied.login(), dump.getBytes(StandardCharsets.ISO_8859_1)).succeeded();

    assertThat(programs.dump(proxied.login(), options.split(" "))).isEqualTo(dump);
    assertThat(proxied.db().rows("SELECT LOWER(HEX(scan)), total_of(1) FROM claims WHERE id = 1"))
        .containsExactly(Samples.ALL_BYTES + "|12.51");
    assertThat(proxied.rejects()).isEmpty();
  }

  /**
   * Without the proxy, the dump's own settings would have the long name cut short, and the orphan
   * stored.
   */
  @Test
  void aDumpsBadRowsAreLeftOutAndNoneIsBent() throws Exception {
    MySqlPrograms programs = new MySqlPrograms(kind, folder);
    programs.shell(plain.login(), claimsScript("claims-mysql.sql")).succeeded();
    String dump =
        programs
            .dump(plain.login())
            .replace(
                "(0,'zero',NULL,NULL),",
                "(0,'zero',NULL,NULL),(0,'again',NULL,NULL),(7,'"
                    + "long".repeat(11)
                    + "',NULL,NULL),")
            .replaceFirst("\\(21,2,([^)]*)\\)", "$0,(91,9,$1)");

    programs.shell(proxied.login(), dump.getBytes(StandardCharsets.ISO_8859_1)).succeeded();

    for (String query :
        List.of(
            "SELECT id, name, HEX(scan) FROM claims ORDER BY id",
            "SELECT * FROM claim_lines ORDER BY id")) {
      assertThat(proxied.db().rows(query)).isEqualTo(plain.rows(query));
    }
    assertThat(proxied.rejects())
        .map(reject -> reject.path("kind").asText() + " " + reject.at("/row/id").asText())
        .containsExactly("DUPLICATE_PARENT 0", "INVALID 7", "ORPHAN 91");
  }
}
