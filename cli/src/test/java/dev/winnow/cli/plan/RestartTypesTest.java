package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each restart type runs again. */
class RestartTypesTest extends PlanCases {
  private static final String SESSIONS =
      "SELECT session_id FROM winnow_plan_steps WHERE session_id > 0 ORDER BY run_number, ordinal";

  @ParameterizedTest
  @CsvSource({"'',a b c d e,2", "newSession,a b c d e,2", "failedStep,c d e,1", "failedTask,d e,1"})
  void ofAScenario(String type, String again, String session) throws Exception {
    plan(
        "serial:\n- {name: s, %s scenario: [{name: one, tasks: [<a>, <b>]}, {name: two, tasks: [<c>, <d>, <e>]}]}"
            .formatted(restart(type)));
    breakOnly("d");
    winnow("run").exits(1);
    assertThat(ran()).containsExactly("a", "b", "c");

    breakOnly();
    winnow("restart").exits(0);

    assertThat(ran()).containsExactly(again.split(" "));
    assertThat(query(SESSIONS)).containsExactly(session);
  }

  @ParameterizedTest
  @CsvSource({"'',c d", "fromFailure,c d", "allChildren,a b c d"})
  void ofASerialStep(String type, String again) throws Exception {
    plan(
        "serial:\n- %s\n- {name: inner, %s serial: [%s, %s, %s]}"
            .formatted(
                scenario("z"), restart(type), scenario("a"), scenario("b", "c"), scenario("d")));
    breakOnly("c");
    winnow("run").exits(1);
    assertThat(ran()).containsExactly("z", "a", "b");

    breakOnly();
    winnow("restart").exits(0);

    assertThat(ran()).containsExactly(again.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"'',a b,a c d", "allChildren,a b,a c d", "failedChildren,a b d,c"})
  void ofAParallelStep(String type, String first, String again) throws Exception {
    plan(
        "connections: 1\nserial:\n- {name: p, %s parallel: [%s, %s, %s]}"
            .formatted(restart(type), scenario("a"), scenario("b", "c"), scenario("d")));
    breakOnly("c");
    winnow("run").exits(1);
    assertThat(ran()).containsExactly(first.split(" "));

    breakOnly();
    winnow("restart").exits(0);

    assertThat(ran()).containsExactly(again.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"failedTask,1 2 3", "failedStep,1 1 2 3"})
  void aLoadGoesOnFromItsCheckpointOnlyFromTheFailedTask(String type, String stored)
      throws Exception {
    query("CREATE TABLE readings (n INT CHECK (n > 0))");
    plan(
        """
        options: {maxErrors: 0, rejectTable: rejects}
        serial:
        - {name: s, restart: %s, scenario: [{name: one, tasks: [{load: {readings: in.csv}}]}]}
        """
            .formatted(type));
    Files.writeString(folder.resolve("in.csv"), "n\n1\n0\n3\n");
    assertThat(winnow("run").exits(3).out()).contains("maxErrors=0");

    Files.writeString(folder.resolve("in.csv"), "n\n1\n2\n3\n");
    winnow("restart").exits(0);

    assertThat(query("SELECT n FROM readings ORDER BY n")).containsExactly(stored.split(" "));
    assertThat(query("SELECT name FROM winnow_checkpoints")).isEmpty();
  }

  @Test
  void aKillAfterAStepsLastTaskLeavesItFinished() throws Exception {
    plan("serial:\n- {name: s, scenario: [{name: one, tasks: [<a>]}]}\n- " + scenario("b"));
    breakOnly("b");
    winnow("run").exits(1);
    query("UPDATE winnow_plan_steps SET state = 'RUNNING' WHERE path IN ('1', '1.1', '1.1.1')");
    assertThat(winnow("status").out()).containsPattern("nightly +killed");
    breakOnly();

    winnow("restart").exits(0);

    assertThat(ran()).containsExactly("a", "b");
    assertThat(query("SELECT DISTINCT state FROM winnow_plan_steps")).containsExactly("DONE");
  }

  @Test
  void runStartsAnewAndAFinishedPlanHasNothingToRestart() throws Exception {
    plan("serial:\n- " + scenario("a", "b"));
    assertThat(winnow("restart").exits(1).err()).contains("has not run");
    assertThat(winnow("status").exits(1).out()).contains("has not run");
    breakOnly("b");
    winnow("run").exits(1);
    breakOnly();

    assertThat(winnow("run").exits(0).out()).contains("did not finish");
    assertThat(winnow("restart").exits(0).out()).contains("nothing to restart");

    assertThat(ran()).containsExactly("a", "a", "b");
    assertThat(query(SESSIONS)).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "<b>]}]}     | <b>, <c>]}]} | line 5: 'c' is new",
        "<a>, <b>    | <a>          | 'b' is gone",
        "name: one   | name: two    | line 5: 'two' has another name",
        "failedTask  | failedStep   | line 4: 's' has another name, kind or restart type",
        "<a>         | <c>          | line 5: 'c' has finished"
      })
  void aChangedPlanIsNotRestarted(String before, String after, String message) throws Exception {
    String steps =
        "serial:\n- {name: s, restart: failedTask,\n   scenario: [{name: one, tasks: [<a>, <b>]}]}";
    plan(steps);
    breakOnly("b");
    winnow("run").exits(1);

    plan(steps.replace(before, after));
    assertThat(winnow("restart").exits(1).err()).contains(message);
    plan(steps.replace("<b>", "<mended>").replace("name: s,", "name: s, timeout: 1h,"));
    winnow("restart").exits(0);

    assertThat(ran()).containsExactly("a", "mended");
  }

  private static String restart(String type) {
    return type.isEmpty() ? "" : "restart: " + type + ",";
  }

  static String scenario(String... tasks) {
    return "{name: of %s, restart: failedTask, scenario: [{name: only, tasks: [<%s>]}]}"
        .formatted(tasks[0], String.join(">, <", tasks));
  }
}
