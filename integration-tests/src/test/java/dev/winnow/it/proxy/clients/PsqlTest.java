package dev.winnow.it.proxy.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestCertificate;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts that go on after an error, as psql's do unless it is told otherwise. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PsqlTest {
  // One good row of the table note. If psql runs it, the script has made a table.
  private static final String DATA = "\nROLLBACK; CREATE TABLE ran ();\n\\.\n";

  private ProxiedDatabase proxy;
  private TestDatabase db;

  @BeforeAll
  void start() {
    TestCertificate servers = TestCertificate.shared();
    proxy =
        ProxiedDatabase.undeclared(
            Database.POSTGRESQL,
            "excludeTables=strict&tls-cert=%1$s&tls-key=%2$s&target-ca=%1$s"
                .formatted(servers.certificate(), servers.key()));
    db = proxy.db();
  }

  @AfterAll
  void stop() {
    if (proxy != null) {
      proxy.close();
    }
  }

  @BeforeEach
  void freshTables() {
    db.execute(
        """
        DROP SCHEMA %1$s CASCADE; CREATE SCHEMA %1$s;
        CREATE TABLE claim (id serial PRIMARY KEY, n int CHECK (n > 0));
        CREATE TABLE note (body text, claim int REFERENCES claim);
        CREATE TABLE strict (body text);
        CREATE TABLE parted (body text) PARTITION BY LIST (body);
        CREATE VIEW notes AS SELECT body FROM note;
        CREATE TABLE audited (a int, b text DEFAULT 'd');
        CREATE FUNCTION say() RETURNS trigger LANGUAGE plpgsql AS
          $$BEGIN RAISE NOTICE '%% statement', TG_WHEN; RETURN NULL; END$$;
        CREATE TRIGGER b BEFORE INSERT ON audited EXECUTE FUNCTION say();
        CREATE TRIGGER a AFTER INSERT ON audited EXECUTE FUNCTION say()
        """
            .formatted(db.name()));
  }

  @Test
  void whatTheServerRefusesLateIsNotRun() throws IOException {
    assertSame(
        String.join(
            DATA,
            "COPY note (body) FROM STDIN (FREEZE);",
            "COPY strict FROM STDIN (FREEZE);",
            "COPY notes FROM STDIN;",
            "COPY parted FROM STDIN (FREEZE);",
            "BEGIN; COPY note (body) FROM STDIN FREEZE;",
            "ROLLBACK;"));
    assertThat(db.rows("SELECT to_regclass('ran')")).containsExactly("null");
  }

  @Test
  void aScriptGoesOnAfterWinnowHasRefusedItsCopy() throws IOException {
    String script = "SET winnow.maxErrorPercent = 5; COPY note (body) FROM STDIN;";

    assertThat(psql(proxy.login(), script + DATA + "SELECT 'went' || ' on';"))
        .contains("ERROR:  WN002", "went on");
    assertThat(db.rows("SELECT to_regclass('ran')")).containsExactly("null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"audited", "plain"})
  void everyOptionDoesWhatItDoesDirectly(String table) throws IOException {
    String rows = "1,x\n2,-\n";
    String script =
        "CREATE TABLE plain (LIKE audited INCLUDING DEFAULTS);\n"
            + copy(table, "(FORMAT csv)", "")
            + copy(table, "(FORMAT csv) WHERE a > 1", rows)
            + copy(table, "(QUOTE '\"')", "")
            + copy(table, "(FORMAT csv, FORCE_NULL (c))", "")
            + "BEGIN; TRUNCATE strict, %s; INSERT INTO claim (n) VALUES (1), (2);\n"
                .formatted(table)
            + "COPY strict FROM STDIN FREEZE;\nx\n\\.\n"
            + copy(table, "(FORMAT csv, FREEZE on)", rows)
            + copy(table, "(FREEZE, FORMAT csv) WHERE a > 1", rows)
            + "COMMIT;\n";
    if (!db.before(15, 0)) {
      script += copy(table, "(FORMAT csv, HEADER match)", "a,\"b\"\n" + rows);
      script += copy(table, "(FORMAT csv, HEADER match)", "b,a\n" + rows);
    }
    if (!db.before(18, 0)) {
      script += copy(table, "(FORMAT csv, DEFAULT '-')", rows);
      script += copy(table, "(FORMAT csv, ON_ERROR ignore, LOG_VERBOSITY verbose)", "x,y\n" + rows);
      script += copy(table, "(FORMAT csv, ON_ERROR ignore, REJECT_LIMIT 1)", "x,y\nx,z\n" + rows);
      script += copy(table, "(FORMAT csv, ON_ERROR stop)", rows);
    }

    assertThat(assertSame(script + "TABLE " + table)).contains("COPY 2");
  }

  @Test
  void anUpdateInHibernatesFormGetsItsTrueCount() throws IOException {
    String script =
        """
        ALTER TABLE claim ADD m int;
        SET winnow.stopOnErrors = 5;
        INSERT INTO claim VALUES (1, 1), (2, 0);
        update claim set n=3,m=4 where id=2;
        """;

    assertThat(psql(proxy.login(), script)).contains("INSERT 0 1", "UPDATE 0");
  }

  @Test
  void theNewestProtocolOverDirectTls() throws IOException {
    assumeFalse(db.before(18, 0), "only from PostgreSQL 18 on");
    String options =
        "--dbname=dbname=postgres sslmode=require sslnegotiation=direct channel_binding=require min_protocol_version=3.2 max_protocol_version=3.2";
    String script =
        """
        \\conninfo
        INSERT INTO claim (n) VALUES (0), (1);
        """;

    assertThat(psql(proxy.login(), script, options))
        .containsPattern("Protocol Version +\\| 3\\.2")
        .containsPattern("ALPN +\\| postgresql")
        .contains("INSERT 0 1");
  }

  private static String copy(String table, String options, String rows) {
    return "COPY %s FROM STDIN %s;\n%s".formatted(table, options, rows + "\\.\n");
  }

  private String assertSame(String script) throws IOException {
    String direct = psql(db.login(), script);
    freshTables();
    assertThat(psql(proxy.login(), script)).isEqualTo(direct);
    return direct;
  }

  private String psql(Login login, String script, String... options) throws IOException {
    String[] all = {
      "--no-psqlrc", "--set=VERBOSITY=verbose", options.length == 0 ? "--no-password" : options[0]
    };
    return PostgresPrograms.run("psql", login, db.name(), script.getBytes(UTF_8), all).output();
  }
}
