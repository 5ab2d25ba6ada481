package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestCertificate;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What the database grants to the proxy's address must not pass to clients elsewhere. Another
 * loopback address, which only Linux has by default, stands for another machine.
 */
@EnabledOnOs(OS.LINUX)
class TrustedLoginTest {
  private static final String ELSEWHERE = "localSocketAddress=127.0.0.2";
  private static final String FLAG = "allow-trusted-logins";

  @Test
  void aTrustLineAdmitsOnlyTheProxysOwnMachine() throws Exception {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(Database.POSTGRESQL, "");
        ProxiedDatabase allowing = ProxiedDatabase.before(proxied.db(), FLAG + "=true")) {
      String user = role(proxied.db(), "host all %s 127.0.0.1/32 trust");
      assertRefused(proxied, user, "", "pg_hba.conf");
      connect(proxied, user, "", "").close();
      connect(allowing, user, "", ELSEWHERE).close();
      proxied.connect(ELSEWHERE).close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void anAccountMustHaveAPasswordAndAdmitTheClientsAddress(Database kind) throws SQLException {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(kind, "");
        ProxiedDatabase allowing = ProxiedDatabase.before(proxied.db(), FLAG + "=true")) {
      String open = account(proxied.db(), "open", "%", "");
      String bound = account(proxied.db(), "bound", "127.0.0.1", "IDENTIFIED BY 'secret'");
      assertRefused(proxied, open, "", "no password");
      assertRefused(proxied, bound, "secret", "account's host");
      connect(proxied, open, "", "").close();
      connect(proxied, bound, "secret", "").close();
      connect(allowing, open, "", ELSEWHERE).close();
      connect(allowing, bound, "secret", ELSEWHERE).close();
      int made = 0;
      for (String host : new String[] {"%", "127.0.0.%", "127.0.0.0/255.255.255.0"}) {
        String user = account(proxied.db(), "any" + made++, host, "IDENTIFIED BY 'secret'");
        connect(proxied, user, "secret", ELSEWHERE).close();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
  void theProxysTlsDoesNotStandInForTheClients(Database kind) throws Exception {
    TestCertificate own = TestCertificate.shared();
    String tls =
        "tls-cert=%1$s&tls-key=%2$s&target-ca=%1$s".formatted(own.certificate(), own.key());
    try (ProxiedDatabase proxied = ProxiedDatabase.create(kind, tls)) {
      TestDatabase db = proxied.db();
      boolean postgres = kind == Database.POSTGRESQL;
      String user =
          postgres
              ? role(db, "hostnossl all %s 127.0.0.1/32 reject")
              : account(db, "tls", "%", "IDENTIFIED BY 'secret' REQUIRE SSL");
      assertRefused(proxied, user, "secret", "with TLS");
      connect(proxied, user, "secret", "").close();
      String secure =
          postgres
              ? "sslmode=require"
              : kind == Database.MYSQL ? "sslMode=REQUIRED" : "sslMode=trust";
      connect(proxied, user, "secret", ELSEWHERE + "&" + secure).close();
      if (postgres) {
        proxied.connect(ELSEWHERE).close();
      } else {
        connect(proxied, account(db, "any", "%", "IDENTIFIED BY 'secret'"), "secret", ELSEWHERE)
            .close();
      }
    }
  }

  @Test
  void aChangeOfUserIsALoginToo() throws SQLException {
    try (ProxiedDatabase proxied = ProxiedDatabase.create(Database.MYSQL, "")) {
      String open = account(proxied.db(), "open", "%", "");
      String user = account(proxied.db(), "any", "%", "IDENTIFIED BY 'secret'");
      try (Connection client = connect(proxied, user, "secret", ELSEWHERE)) {
        assertThatThrownBy(
                () -> client.unwrap(com.mysql.cj.jdbc.JdbcConnection.class).changeUser(open, ""))
            .hasMessageContaining("no password");
        assertThat(client.isValid(5)).isFalse();
      }
    }
  }

  private static void assertRefused(
      ProxiedDatabase proxied, String user, String password, String cause) {
    assertThatThrownBy(() -> connect(proxied, user, password, ELSEWHERE).close())
        .hasMessageContainingAll("127.0.0.2", cause, "--" + FLAG)
        .isInstanceOfSatisfying(
            SQLException.class, error -> assertThat(error.getSQLState()).isEqualTo("28000"));
  }

  private static Connection connect(
      ProxiedDatabase proxied, String user, String password, String options) throws SQLException {
    return DriverManager.getConnection(
        proxied
            .url(options)
            .replaceFirst("user=\\w+&password=[^&]*", "user=" + user + "&password=" + password));
  }

  private static String account(TestDatabase db, String prefix, String host, String password) {
    String user = prefix + db.name();
    String account = "'%s'@'%s'".formatted(user, host);
    db.execute(
        "CREATE USER " + account + " " + password,
        "GRANT SELECT ON " + db.name() + ".* TO " + account);
    return user;
  }

  /** Makes a role, with a line for it in the host rules of the tests' own server. */
  private static String role(TestDatabase db, String rule)
      throws IOException, InterruptedException {
    String user = db.name();
    Path rules = Path.of(db.rows("SHOW hba_file").get(0));
    Files.writeString(rules, rule.formatted(user) + "\n" + Files.readString(rules));
    String loaded = "SELECT pg_conf_load_time()";
    Object before = db.rows(loaded);
    db.execute("CREATE ROLE " + user + " LOGIN PASSWORD 'secret'", "SELECT pg_reload_conf()");
    while (db.rows(loaded).equals(before)) {
      TimeUnit.MILLISECONDS.sleep(10);
    }
    return user;
  }
}
