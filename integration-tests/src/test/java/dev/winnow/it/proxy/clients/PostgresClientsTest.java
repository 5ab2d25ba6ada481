package dev.winnow.it.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestCertificate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The clients of PostgreSQL's protocol. */
class PostgresClientsTest extends ClientCases {
  @TempDir Path folder;

  PostgresClientsTest() {
    super(Database.POSTGRESQL);
  }

  @Test
  void psycopg2() throws Exception {
    check(
        new ScriptedClient(ClientProgram.python("psycopg2"), "with_psycopg2.py"),
        "executemany",
        "execute_values",
        "execute_batch",
        "copy_expert");
  }

  @Test
  void psycopg3() throws Exception {
    check(
        new ScriptedClient(ClientProgram.python("psycopg"), "with_psycopg.py"),
        "execute",
        "executemany",
        "pipeline",
        "copy");
  }

  @Test
  void asyncpg() throws Exception {
    check(
        new ScriptedClient(ClientProgram.python("asyncpg"), "with_asyncpg.py"),
        "execute",
        "executemany",
        "copy_records");
  }

  @Test
  void pandas() throws Exception {
    check(
        new ScriptedClient(
            ClientProgram.python("pandas", "sqlalchemy", "psycopg2"), "with_pandas.py"),
        "to_sql",
        "multi");
  }

  @Test
  void nodePg() throws Exception {
    check(new ScriptedClient(ClientProgram.node("pg"), "with_pg.js"), "unnamed", "named", "many");
  }

  @Test
  void phpPdo() throws Exception {
    check(new ScriptedClient(ClientProgram.php("pdo_pgsql"), "with_pdo.php"), "emulated", "native");
  }

  @Test
  void psql() throws Exception {
    check(new PostgresPrograms(folder), "literals", "copy_text", "copy_csv");
  }

  @Test
  void pgjdbc() throws Exception {
    JdbcClient client =
        new JdbcClient(
            plain,
            proxied.db(),
            "postgresql",
            Map.of(
                "batched", "",
                "rewritten", "reWriteBatchedInserts=true",
                "binary", "prepareThreshold=-1",
                "simple", "preferQueryMode=simple"));
    check(client, client.ways());
  }

  @Test
  void psqlLoadsOverVerifiedTlsWithChannelBinding() throws Exception {
    proxied.db().execute("CREATE TABLE t (id INT PRIMARY KEY)");
    byte[] script = "COPY t FROM STDIN;\n1\n1\n2\n\\.\n".getBytes(StandardCharsets.UTF_8);
    String settings =
        "--dbname=dbname=postgres channel_binding=require sslmode=verify-full sslrootcert="
            + TestCertificate.shared().certificate();
    try (ProxiedDatabase secured = secured()) {
      ProcessResult psql =
          PostgresPrograms.run(
              "psql", secured.login(), proxied.db().name(), script, "--no-psqlrc", settings);

      assertThat(psql.succeeded()).contains("COPY 2");
      assertThat(secured.rejects()).hasSize(1);
    }
    assertThat(proxied.db().rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void psqlDescribesAndExportsAsWithoutTheProxy() throws Exception {
    String schema = createClaims();
    byte[] script =
        "\\d\n\\d+ claim_lines\n\\df\n\\sf audited\n\\copy claims to stdout csv\nSELECT * FROM totals \\gdesc\n"
            .getBytes(StandardCharsets.UTF_8);

    assertThat(PostgresPrograms.psql(proxied.login(), schema, script).succeeded())
        .contains("claim_lines_claim_id_fkey", Samples.ALL_BYTES)
        .isEqualTo(PostgresPrograms.psql(proxied.db().login(), schema, script).succeeded());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--format=plain", "--column-inserts", "--rows-per-insert=2", "--format=custom"})
  void aDumpIsRestoredAsItWas(String option) throws Exception {
    String schema = createClaims();
    String before = PostgresPrograms.dump(proxied.db().login(), schema);
    Path file = folder.resolve("dump");
    PostgresPrograms.dump(proxied.login(), schema, option, "--file=" + file);
    proxied.db().execute("DROP SCHEMA " + schema + " CASCADE");

    byte[] dump = Files.readAllBytes(file);
    if (option.endsWith("custom")) {
      PostgresPrograms.run("pg_restore", proxied.login(), schema, dump, "--single-transaction")
          .succeeded();
    } else {
      PostgresPrograms.psql(proxied.login(), schema, dump).succeeded();
    }

    assertThat(PostgresPrograms.dump(proxied.db().login(), schema))
        .contains(Samples.ALL_BYTES)
        .isEqualTo(before);
    assertThat(proxied.rejects()).isEmpty();
  }

  @Test
  void aDumpOfDataFillsInWhatIsMissing() throws Exception {
    String schema = createClaims();
    List<String> lines = proxied.db().rows("SELECT * FROM claim_lines ORDER BY id");
    String dump =
        PostgresPrograms.dump(
            proxied.db().login(), schema, "--data-only", "--table=" + schema + ".claim_lines");
    proxied.db().execute("DELETE FROM claim_lines WHERE id <> 12");

    String output =
        PostgresPrograms.psql(proxied.login(), schema, dump.getBytes(StandardCharsets.ISO_8859_1))
            .succeeded();

    assertThat(output).contains("WARNING", "COPY 2");
    assertThat(proxied.db().rows("SELECT * FROM claim_lines ORDER BY id")).isEqualTo(lines);
    assertThat(proxied.rejects())
        .map(reject -> reject.path("kind").asText() + " " + reject.at("/row/id").asText())
        .containsExactly("DUPLICATE_CHILD 12");
  }

  private String createClaims() throws IOException {
    String schema = proxied.db().name();
    PostgresPrograms.psql(proxied.db().login(), schema, claimsScript("claims-postgresql.sql"))
        .succeeded();
    return schema;
  }
}
