package dev.winnow.cli.plan;

import static dev.winnow.cli.plan.RestartTypesTest.scenario;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.CommandRun;
import java.nio.file.Files;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Error tasks, tolerated failures, timeouts and commands. */
class FailuresTest extends PlanCases {
  private static final String ENDLESS =
      "{name: endless, sql: 'SELECT SUM(X) FROM SYSTEM_RANGE(1, 1000000000000) WHERE MOD(X, 3) = 1'}";

  @ParameterizedTest
  @CsvSource({"raise,none,1,h i,failed", "ignore,none,0,h i z,ignored", "ignore,h,1,'',failed"})
  void errorTasksRunAndThenRaiseOrIgnore(
      String then, String broken, int code, String ran, String state) throws Exception {
    plan(
        "serial:\n- {name: outer, serial: [%s], onError: {tasks: [<h>, <i>], then: %s}}\n- %s"
            .formatted(scenario("a"), then, scenario("z")));
    breakOnly("a", broken);

    CommandRun run = winnow("run").exits(code);

    assertThat(String.join(" ", ran())).isEqualTo(ran);
    assertThat(run.out())
        .containsPattern("outer +" + state)
        .contains("on error: h", "a (failed): Division by zero");
  }

  @ParameterizedTest
  @CsvSource({"serial,1,1,b", "serial,2,0,b d", "parallel,2,0,b d"})
  void aStepToleratesSoManyFailedChildren(String kind, int most, int code, String ran)
      throws Exception {
    plan(
        "serial:\n- {name: s, maxFailedChildren: %d, %s: [%s, %s, %s, %s]}"
            .formatted(most, kind, scenario("a"), scenario("b"), scenario("c"), scenario("d")));
    breakOnly("a", "c");

    winnow("run").exits(code);

    assertThat(ran()).containsExactlyInAnyOrder(ran.split(" "));
  }

  @Test
  void aTimeoutCancelsTheTaskAndFailsItsOwnStep() throws Exception {
    plan(
        "serial:\n- {name: slow, timeout: 300ms, onError: {tasks: [<h>]}, scenario: [{name: one, onError: {tasks: [<never>]}, tasks: [%s, <a>]}]}"
            .formatted(ENDLESS));

    CommandRun run = winnow("run").exits(1);

    assertThat(ran()).containsExactly("h");
    assertThat(run.out())
        .containsPattern("endless +stopped")
        .contains("slow (failed): It took longer than its timeout of 0.3 s.");
  }

  @Test
  void aFailureStopsSiblingsThatWouldRunAgainAnyway() throws Exception {
    plan(
        "serial:\n- {name: p, parallel: [{name: slow, scenario: [{name: one, tasks: [%s]}]}, %s]}"
            .formatted(ENDLESS, scenario("a")));
    breakOnly("a");

    assertThat(winnow("run").exits(1).out()).containsPattern("slow +(stopped|waiting)");
  }

  @Test
  void aScenariosTasksShareItsSettingsWithNoOtherScenario() throws Exception {
    String trace = "{sql: \"INSERT INTO trace (task) SELECT COALESCE(@x, 'unset')\"}";
    plan(
        """
        connections: 1
        serial:
        - {name: a, scenario: [{name: one, tasks: [{sql: "SET @x = 'set'"}]}, {name: two, tasks: [%s]}]}
        - {name: b, scenario: [{name: one, tasks: [%s]}]}
        """
            .formatted(trace, trace));

    winnow("run").exits(0);

    assertThat(ran()).containsExactly("set", "unset");
  }

  @Test
  void aScenarioWaitsForADatabaseThatRefusesConnectionsForAMoment() throws Exception {
    planWithRefusedConnections(0, "");

    winnow("run").exits(0);

    assertThat(ran()).containsExactly("a");
  }

  @Test
  void aTimeoutEndsTheWaitForAConnection() throws Exception {
    planWithRefusedConnections(-1_000_000, "timeout: 300ms, ");

    assertThat(winnow("run").exits(1).out())
        .contains("second (failed): It took longer than its timeout of 0.3 s.");
  }

  @Test
  void aTimeoutEndsConnectingToADatabaseThatDoesNotAnswer() throws Exception {

    Files.writeString(
        folder.resolve("plan.yaml"),
        """
        name: nightly
        url: jdbc:h2:mem:slow;INIT=CREATE ALIAS IF NOT EXISTS nap FOR 'java.lang.Thread.sleep(long)'\\;CREATE TABLE IF NOT EXISTS naps (millis BIGINT)\\;SELECT nap(millis) FROM naps
        serial:
        - {name: first, scenario: [{name: one, tasks: [{sql: INSERT INTO naps VALUES (20000)}]}]}
        - {name: second, timeout: 300ms, scenario: [{name: one, tasks: [{sql: SELECT 1}]}]}
        """);

    assertThat(winnow("run").exits(1).out())
        .contains("second (failed): It took longer than its timeout of 0.3 s.")
        .containsPattern("second +failed .* \\d\\.\\d s");
  }

  @ParameterizedTest
  @CsvSource({"''", "'options: {stopOnErrors: 5}'", "'options: {tolerate: all}'"})
  void aSeedScriptWithABadRowFailsWhateverThePlansOptions(String options) throws Exception {
    query("CREATE TABLE colors (name VARCHAR(5))");
    String steps =
        options
            + "\nserial:\n- {name: s, scenario: [{name: one, tasks: [{sql: \"INSERT INTO colors VALUES ('red'), ('green'), ('%s')\"}]}]}";
    plan(steps.formatted("turquoise"));

    assertThat(winnow("run").exits(1).out()).contains("Value too long for column");
    assertThat(query("SELECT name FROM colors")).isEmpty();

    plan(steps.formatted("blue"));
    winnow("restart").exits(0);
    assertThat(query("SELECT name FROM colors")).hasSize(3);
  }

  @Test
  void aFailureSaysWhatItsTaskHasCommitted() throws Exception {
    plan(
        "serial:\n- {name: s, scenario: [{name: one, tasks: [{sql: 'DELETE FROM trace; CREATE TABLE t (n INT); SELECT 1; SELECT n FROM nowhere'}]}]}");

    assertThat(winnow("run").exits(1).out())
        .contains("Table \"NOWHERE\" not found", "That was statement 4.", "as far as statement 2,");
  }

  /** After the first scenario, connecting fails until a count from this number is above zero. */
  private void planWithRefusedConnections(int from, String ofSecond) throws Exception {
    query("CREATE SEQUENCE tries MINVALUE -1000000 START WITH 1");
    Files.writeString(
        folder.resolve("plan.yaml"),
        """
        name: nightly
        url: %s;INIT=SET @n = 1 / GREATEST(0, NEXT VALUE FOR tries)
        serial:
        - {name: first, scenario: [{name: one, tasks: [{sql: ALTER SEQUENCE tries RESTART WITH %d}]}]}
        - {name: second, %sscenario: [{name: one, tasks: [{sql: "INSERT INTO trace (task) SELECT 'a'"}]}]}
        """
            .formatted(url(), from, ofSecond));
  }

  @Test
  void theInsertsOfAnSqlTaskGoThroughTheEngineAndAStopKeepsNone() throws Exception {
    query("CREATE TABLE readings (n INT CHECK (n > 0))");
    String steps =
        "options: {rejectTable: rejects}\nserial:\n- {name: s, scenario: [{name: one, tasks: [{sql: 'INSERT INTO readings VALUES (1), (0), (2)', options: {maxErrors: %d}}]}]}";
    plan(steps.formatted(0));
    winnow("run").exits(3);
    assertThat(query("SELECT n FROM readings")).isEmpty();

    plan(steps.formatted(1));

    assertThat(winnow("restart").exits(0).out()).containsPattern("nightly +done +2 +1 ");
    assertThat(query("SELECT n FROM readings")).containsExactly("1", "2");
  }

  @Test
  void aStatementThatReturnsRowsIsCountedAndCommits() throws Exception {
    Files.writeString(
        folder.resolve("plan.yaml"),
        "name: n\nurl: jdbc:sqlite:%s\nserial:\n- {name: s, scenario: [{name: one, tasks: [{sql: 'CREATE TABLE t (n INT); INSERT INTO t VALUES (1), (2) RETURNING n; SELECT 1; UPDATE t SET n = n + 1 RETURNING n'}]}]}"
            .formatted(folder.resolve("lite.db")));

    assertThat(winnow("run").exits(0).out()).containsPattern("one +done +4 ");
  }

  @Test
  void manyShortScenariosEachGetAConnection() throws Exception {
    plan(
        "serial:\n- {name: p, parallel: [%s]}"
            .formatted(String.join(", ", Collections.nCopies(40, scenario("a")))));

    winnow("run").exits(0);

    assertThat(ran()).hasSize(40);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aCommandGetsItsArgumentsAsTheyAreInThePlansFolder() throws Exception {
    plan(
        "serial:\n- {name: s, restart: failedTask, scenario: [{name: one, tasks: [{command: [mkdir, 'a b; $HOME']}, {command: [test, -e, ready]}, {command: [sh, -c, 'trap \"exit 0\" TERM; sleep 600 & wait'], timeout: 300ms}]}]}");

    assertThat(winnow("run").exits(1).out())
        .contains("command: test (failed): The command ended with exit code 1.");
    Files.createFile(folder.resolve("ready"));

    assertThat(winnow("restart").exits(1).out()).contains("command: sh (failed): It took longer");
    assertThat(folder.resolve("a b; $HOME")).isDirectory();
  }
}
