package dev.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.internal.sql.Vendor;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bounded Jazzer runs. For a longer one, give -Dfuzz.runs and -Dfuzz.seed. */
class FuzzTest {
  static final int LONGEST_INPUT = 200;

  private static final List<String> STATEMENTS =
      List.of(
          "INSERT INTO s.t AS u (a, \"b\") VALUES (?, 'it''s'), ROW(-1.5e3, X'0f'); -- c",
          "INSERT /*! IGNORE */ t PARTITION (p) VALUE ('\\n') AS n(m) ON DUPLICATE KEY UPDATE a=?",
          "INSERT INTO t VALUES (E'\\u00e9\\x41', $x$a$x$, ?::int[]) ON CONFLICT DO NOTHING RETURNING *",
          "INSERT INTO t SET a = CAST(? AS date), `b` = {d '1'}, c = q'[a]' RETURNING a",
          "INSERT OR REPLACE INTO [t] DEFAULT VALUES",
          "INSERT INTO t (a, b) SELECT * FROM UNNEST(('{a,\"b\\\\\",NULL}')::varchar(5)[], ARRAY[-1, ?]::int[]) RETURNING a",
          "INSERT INTO t SELECT a::int, v.b AS c FROM (VALUES (?, '1'::date, 0), (2, '2', 1)) AS v(a, b, n) ORDER BY n",
          "INSERT INTO t (SELECT upper(a), ?, n FROM unnest(CAST(? AS text[])) WITH ORDINALITY u(a, n)) ON CONFLICT DO NOTHING",
          "INSERT INTO t VALUES (unnest(?), nullif(unnest(?::text[]), '')) ON CONFLICT (a) DO UPDATE SET b = t.* RETURNING ?",
          "CREATE TRIGGER g BEGIN IF a THEN SELECT 1; END IF; END; COMMIT AND CHAIN",
          "SET @@session.autocommit = 1; ROLLBACK TO SAVEPOINT a",
          "WITH x AS (DELETE FROM t) SELECT :a, $1, ?? FOR UPDATE");

  private static final List<String> URLS =
      List.of(
          "mysql://u:p%40@h,(host=b,password=x)/d?stopOnErrors=5&a=1&winnow.onStop=commit",
          "h2:mem:d;INIT=a\\;b;hierarchy=s.\"c\"(a,b)->[p](`a`,b);PASSWORD=a b",
          "sqlserver://h;password={a;b}}};maxErrorPercent=2.5;minRowsForPercent=1",
          "oracle:thin:u/\"p\"@h?rejectFile=a%20b&errorCountField=",
          "other:x;maxErrors=0;a=?");

  @TempDir Path folder;

  @Test
  void theRecogniserSurvives() throws Exception {
    List<String> seeds = new ArrayList<>();
    for (int vendor = 0; vendor < Vendor.values().length; vendor++) {
      for (String sql : STATEMENTS) {
        seeds.add((char) vendor + sql);
      }
    }
    fuzz(RecogniserTarget.class, seeds);
  }

  @Test
  void theUrlParserSurvives() throws Exception {
    fuzz(UrlTarget.class, URLS);
  }

  @Test
  void aFindingFailsTheTest() {
    assertThatThrownBy(() -> fuzz(PlantedBugTarget.class, List.of("harmless")))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("IllegalStateException: the planted bug");
  }

  /** Runs in a JVM of its own, because Jazzer instruments classes and exits when it is done. */
  private void fuzz(Class<?> target, List<String> seeds) throws IOException, InterruptedException {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    for (int i = 0; i < seeds.size(); i++) {
      Files.writeString(corpus.resolve("seed" + i), seeds.get(i));
    }
    int runs = Integer.getInteger("fuzz.runs", 8_000);
    Path log = folder.resolve("log");
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=dev.winnow.**",
                "--custom_hook_includes=dev.winnow.**",
                "-runs=" + runs,
                "-seed=" + Integer.getInteger("fuzz.seed", 1),
                "-max_len=" + LONGEST_INPUT,
                "-timeout=60",
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(jazzer.waitFor(Math.max(300, runs / 500), TimeUnit.SECONDS))
          .as("Jazzer ended in time")
          .isTrue();
    } finally {
      jazzer.destroyForcibly();
    }
    String output = Files.readString(log, StandardCharsets.ISO_8859_1);
    assertThat(jazzer.exitValue()).withFailMessage("Jazzer failed:%n%s", output).isZero();
    assertThat(output).contains("Done " + runs + " runs");
  }
}
