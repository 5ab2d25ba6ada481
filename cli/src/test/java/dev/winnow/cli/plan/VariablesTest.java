package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.CommandRun;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.PlanReader;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run keeps to the values that it began with, and gives none of them away. */
class VariablesTest extends PlanCases {
  private static final String JOURNAL =
      "SELECT CONCAT(label, ' ', digest, ' ', message) FROM winnow_plan_steps";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{load: {trace: 'in-${DAY}.csv'}}",
        "{sql: \"INSERT INTO trace (task) SELECT '${DAY}'\"}",
        "{command: [sh, -c, 'test -n \"$DAY\" || true']}"
      })
  @DisabledOnOs(OS.WINDOWS)
  void aRestartWithAnotherValueIsRefused(String task) throws Exception {
    Files.writeString(folder.resolve("in-x0104.csv"), "task\nx\n");
    plan(
        "serial:\n- {name: s, timeout: '${TIME}', scenario: [{name: one, tasks: [<a>, %s]}]}"
            .formatted(task));
    breakOnly("a");
    winnow("run", Map.of("DAY", "x0104", "TIME", "1h")).exits(1);
    breakOnly();

    CommandRun refused = winnow("restart", Map.of("DAY", "x0105", "TIME", "1h")).exits(1);

    assertThat(refused.err())
        .contains("value of DAY has changed", "old value")
        .doesNotContain("x010");
    assertThat(ran()).isEmpty();
    winnow("restart", Map.of("DAY", "x0104", "TIME", "2h")).exits(0);
    assertThat(ran()).startsWith("a");
    assertThat(query(JOURNAL)).noneMatch(row -> row.contains("x0104"));
  }

  @Test
  void noDigestIsTheSameForAValueInTwoRunsOrDependsOnItWithoutSalt() throws Exception {
    plan("serial:\n- {name: s, scenario: [{name: one, tasks: [{sql: 'SELECT ${PIN}'}]}]}");
    for (String pin : List.of("1", "1", "2")) {
      winnow("run", Map.of("PIN", pin)).exits(0);
    }

    assertThat(query("SELECT DISTINCT digest FROM winnow_plan_steps WHERE label = 'PIN'"))
        .hasSize(3);
    assertThat(query("SELECT DISTINCT digest FROM winnow_plan_steps WHERE digest LIKE 't%'"))
        .hasSize(1);
  }

  @Test
  void aStopIsShownWithoutItsKeyUnlessAsked() throws Exception {
    query("CREATE TABLE people (email VARCHAR PRIMARY KEY, age INT CHECK (age > 0))");
    Files.writeString(folder.resolve("in.csv"), "email,age\n\"ann): bob@example.org\",0\n");
    for (String task :
        List.of(
            "load: {people: in.csv}",
            "sql: \"INSERT INTO people VALUES (CONCAT('bob', '@example.org'), 1), ('bob@example.org', 0)\"")) {
      plan(
          "serial:\n- {name: s, scenario: [{name: one, tasks: [{%s, options: {maxErrors: 0, rejectTable: rejects}}]}]}"
              .formatted(task));

      CommandRun run = winnow("run").exits(3);

      assertThat(run.out()).contains("stopped the load at PEOPLE(EMAIL=...): ", "maxErrors=0");
      assertThat(run.out() + run.err()).doesNotContain("example");
      assertThat(winnow("run --show-values", Map.of()).exits(3).err()).contains("bob@example.org");
      assertThat(query(JOURNAL)).noneMatch(row -> row.contains("example"));
    }
  }

  @Test
  void aMissingFileIsNamedSoThatItCanBeBrought() throws Exception {
    plan("serial:\n- {name: s, scenario: [{name: one, tasks: [{load: {trace: 'c_${DAY}.csv'}}]}]}");
    Map<String, String> variables = Map.of("DAY", "0412");

    assertThat(winnow("check", variables).err()).contains("c_0412.csv");
    assertThat(winnow("run", variables).exits(1).out()).contains("c_0412.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{load: {'${KEY}': plan.yaml}}", "{command: ['${KEY}']}"})
  void aValueInAPathOrNameIsNotShown(String task) throws Exception {
    plan("serial:\n- {name: s, scenario: [{name: one, tasks: [%s]}]}".formatted(task));
    Map<String, String> variables = Map.of("KEY", "Hunter22");

    for (CommandRun run : List.of(winnow("check", variables), winnow("run", variables).exits(1))) {
      assertThat(run.out() + run.err()).doesNotContainIgnoringCase("hunter");
    }
    assertThat(query("SELECT message FROM winnow_plan_steps WHERE message IS NOT NULL"))
        .singleElement()
        .asString()
        .contains("${KEY}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "at t(run=a): b, n=2): over maxErrors=0 (1 INVALID). | at t(run=...): over maxErrors=0 (1 INVALID).",
        "at t(größe#=a): over maxErrors=0.                   | at t(größe#=...): over maxErrors=0.",
        "No row in t has email=a. b. Set tolerate=none.      | No row in t has email=.... Set tolerate=none.",
        "There is no /in/day=4/t.csv. Check the path.        | There is no /in/day=4/t.csv. Check the path.",
        "Run ALTER TABLE t ENGINE=InnoDB.                    | Run ALTER TABLE t ENGINE=InnoDB."
      })
  void winnowsOwnMessagesLoseTheirKeysAndKeepTheirRemedies(String message, String kept)
      throws Exception {
    plan("serial:\n- {name: s, scenario: [{name: one, tasks: [<a>]}]}");
    Plan plan = new PlanReader(folder.resolve("plan.yaml"), Map.of()).plan();

    assertThat(new MessageFilter(plan).own(message)).isEqualTo(kept);
  }
}
