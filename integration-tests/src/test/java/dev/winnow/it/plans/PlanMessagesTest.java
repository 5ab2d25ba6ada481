package dev.winnow.it.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Jvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What each database quotes in its messages is neither printed nor kept. */
class PlanMessagesTest {
  private static final String PLAN =
      """
      serial:
      - name: s
        scenario:
        - name: one
          maxFailedChildren: 9
          tasks:
          - sql: SELECT ${WORD} FROM people
          - sql: SELECT n FROM of_${WORD}
          - sql: SELECT 1 1 '${LONG}'
          - sql: SELECT '${LONG}' '${LONG}' FORM people x y
          - sql: INSERT INTO people (email) SELECT email FROM people
          - sql: INSERT INTO people (email) VALUES ('${MAIL}'), ('${MAIL}')
          - sql: SELECT email FROM peeple
      - name: t
        scenario:
        - name: two
          tasks:
          - load: {readings: in.csv}
          - sql: SELECT n FROM later
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "SQLITE"})
  void noVariableOrRowValueGetsOutAndNoRestartLoadsAgain(Database kind) throws Exception {
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE people (email VARCHAR(50) PRIMARY KEY)",
          "INSERT INTO people VALUES ('zqrow@example.org')",
          "CREATE TABLE readings (n INT)");
      Files.writeString(folder.resolve("in.csv"), "n\n1\n2\n");
      Files.writeString(
          folder.resolve("plan.yaml"), "name: nightly\nurl: '" + db.url() + "'\n" + PLAN);

      String printed = failing("run");

      List<String> kept =
          db.rows(
              "SELECT message FROM winnow_plan_steps WHERE message IS NOT NULL ORDER BY ordinal");

      assertThat(printed + kept).doesNotContainIgnoringCase("zq");
      assertThat(kept).hasSize(8);
      assertThat(kept.get(2)).containsIgnoringCase("syntax");
      assertThat(kept.get(4)).containsPattern("(?i)duplicate|unique");
      assertThat(kept.get(6)).contains("peeple");

      db.execute("CREATE TABLE later (n INT)");
      assertThat(failing("restart")).contains("would load them again");
      db.execute("DELETE FROM readings");
      Jvm.outputOf(start("restart"));
      assertThat(db.rows("SELECT n FROM readings ORDER BY n")).containsExactly("1", "2");
    }
  }

  private String failing(String command) throws Exception {
    Process process = start(command);
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isEqualTo(1);
    return output;
  }

  private Process start(String command) throws IOException {
    ProcessBuilder builder =
        Jvm.builder(System.getProperty("java.home"), Winnow.class, "plan", command, "plan.yaml");
    builder.environment().put("WORD", "ZqSecret".repeat(10));
    builder.environment().put("LONG", "it's Zq horse ".repeat(20));
    builder.environment().put("MAIL", "Zq@example.org");
    return builder.directory(folder.toFile()).start();
  }
}
