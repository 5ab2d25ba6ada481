package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cases, variables that a plan sets itself, and what a scheduler needs. */
class BranchesTest extends PlanCases {
  private static final String BY_COUNT =
      """
      serial:
        - refresh: {COUNT: SELECT COUNT(*) FROM broken}
        - set: {LABEL: "it's ${COUNT}"}
        - name: by count
          case: ${COUNT}
          when:
            - {is: [0, 9], name: none, scenario: [{name: s, tasks: [<none>]}]}
            - {below: 10, name: few, scenario: [{name: s, tasks: [<few>]}]}
          else: {name: many, scenario: [{name: s, tasks: [<many>]}]}
        - {name: off, enabled: false, scenario: [{name: s, tasks: [<off>]}]}
        - name: last
          scenario: [{name: s, tasks: [{sql: "INSERT INTO trace (task) VALUES ('${LABEL}')"}]}]
      """;

  @Test
  void aCaseRunsOneBranch() throws IOException, SQLException {
    plan(BY_COUNT);
    assertThat(winnow("run").exits(0).out())
        .containsPattern("\\d{4}-\\d\\d-\\d\\d [\\d:+-]+  skipped  off")
        .containsPattern("few +skipped");
    assertThat(ran()).containsExactly("none", "it's 0");

    breakOnly("abcdefghij".split("", 10));
    winnow("run").exits(0);
    assertThat(ran()).containsExactly("many", "it's 10");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CAST(1e-7 AS DOUBLE) | below: 0.5 | yes",
        "CAST(1e15 AS DOUBLE) | below: 5 | no",
        "NULL | below: -5 | no",
        "1 < 2 | is: true | yes"
      })
  void aRefreshedValueComparesByItsMeaning(String value, String condition, String branch)
      throws IOException, SQLException {
    plan(
        """
        serial:
          - refresh: {V: "SELECT %s"}
          - name: c
            case: ${V}
            when: [{%s, name: y, scenario: [{name: s, tasks: [<yes>]}]}]
            else: {name: n, scenario: [{name: s, tasks: [<no>]}]}
        """
            .formatted(value, condition));
    winnow("run").exits(0);
    assertThat(ran()).containsExactly(branch);
  }

  @Test
  void aRestartKeepsRefreshedValuesAndTheirBranch() throws IOException, SQLException {
    plan(BY_COUNT);
    breakOnly("few", "other");
    winnow("run").exits(1);
    assertThat(winnow("status").exits(1).out()).doesNotContain("\"2\"");

    breakOnly();
    winnow("restart").exits(0);

    assertThat(ran()).containsExactly("few", "it's 2");
    winnow("status").exits(0);
  }

  @Test
  void aVariableThatHasNoValueFailsItsTask() throws IOException {
    plan(
        """
        serial:
          - {set: {DAY: monday}, enabled: false}
          - {name: s, scenario: [{name: s, tasks: [{sql: "SELECT '${DAY}'"}]}]}
        """);
    assertThat(winnow("run").exits(1).out()).contains("DAY has no value");
  }

  @Test
  void anEarlierRunIsRestartedByItsNumber() throws IOException, SQLException, UnreadableRecord {
    query("CREATE TABLE t (made VARCHAR, n INT CHECK (n > 0))");
    plan(
        """
        variables: {DAY: monday}
        options: {stopOnErrors: 1, rejectFile: '%s'}
        serial:
          - name: s
            restart: failedTask
            scenario: [{name: s, tasks: [{load: {t: "${DAY}.csv"}, format: {set: {made: "${DAY}"}, rename: {Count: n}}}]}]
        """
            .formatted(folder.resolve("rejects.jsonl")));
    assertThat(winnow("run", Map.of()).exits(1).out()).contains("monday.csv");
    Files.writeString(folder.resolve("monday.csv"), "Count\n1\n0\n0\n2\n");
    winnow("restart", Map.of()).exits(3);
    Files.writeString(folder.resolve("tuesday.csv"), "Count\n5\n");
    winnow("run", Map.of("DAY", "tuesday")).exits(0);
    assertThat(winnow("status --all", Map.of()).exits(0).out())
        .containsPattern("1  failed")
        .containsPattern("2  done");

    Files.writeString(folder.resolve("monday.csv"), "Count\n1\n0\n3\n2\n");
    JsonNode result = Json.parse(winnow("restart --run 1 --json", Map.of()).exits(0).out());

    assertThat(List.of(result.path("run").asText(), result.path("state").asText()))
        .containsExactly("1", "done");
    assertThat(query("SELECT made || n FROM t ORDER BY 1"))
        .containsExactly("monday1", "monday2", "monday3", "tuesday5");
  }

  @Test
  void aLoadTakesTheCommandsModesAndSources() throws IOException, SQLException {
    Files.writeString(
        Files.createDirectory(folder.resolve("in")).resolve("items.csv"), "code,name\n1,a\n");
    plan(
        """
        serial:
          - name: s
            scenario:
              - name: s
                tasks:
                  - {load: in, create: true, mode: upsert, key: {items: [code]}}
                  - {load: {items: "SELECT 1 code, 'b' name UNION SELECT 2, 'c'"}, from: "jdbc:h2:mem:", mode: upsert}
                  - {load: {copy: items}, from: "%s", create: true, mode: replace}
        """
            .formatted(url()));
    for (int i = 0; i < 2; i++) {
      winnow("run").exits(0);
      assertThat(query("SELECT code || name FROM copy ORDER BY 1")).containsExactly("1b", "2c");
    }
  }
}
