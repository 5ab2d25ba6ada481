package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.CommandRun;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A restart by the default types loads no committed row again. */
class ReloadsTest extends PlanCases {
  private static final String LOAD = "{load: {readings: in.csv}}";
  private static final String READINGS = "SELECT n FROM readings ORDER BY n";

  @BeforeEach
  void createReadings() throws Exception {
    query(
        "CREATE TABLE readings (n INT CHECK (n > 0)); CREATE SCHEMA old; CREATE TABLE old.readings (n INT)");
    Files.writeString(folder.resolve("in.csv"), "n\n1\n2\n");
  }

  @ParameterizedTest
  @CsvSource({"failedTask,1 2", "newSession,1 1 2 2"})
  void aLoadBeforeFailingSqlIsRefusedUntilATypeIsNamed(String type, String stored)
      throws Exception {
    String steps = "serial:\n- {name: s, %s scenario: [{name: one, tasks: [" + LOAD + ", <a>]}]}";
    failAtA(steps.formatted(""));

    assertThat(winnow("restart").exits(1).err())
        .contains(
            "line 4: 'load: readings' has committed rows to readings", "'restart: failedTask'");
    assertThat(query(READINGS)).containsExactly("1", "2");

    plan(steps.formatted("restart: " + type + ","));
    winnow("restart").exits(0);
    assertThat(query(READINGS)).containsExactly(stored.split(" "));
  }

  @Test
  void aFinishedSiblingOfAParallelStepIsRefusedToo() throws Exception {
    String steps =
        "connections: 1\nserial:\n- {name: p, %s parallel: [{name: s, restart: failedTask, scenario: [{name: one, tasks: ["
            + LOAD
            + "]}]}, {name: t, scenario: [{name: one, tasks: [<a>]}]}]}";
    failAtA(steps.formatted(""));

    assertThat(winnow("restart").exits(1).err()).contains("'p' starts over", "failedChildren");

    plan(steps.formatted("restart: failedChildren,"));
    winnow("restart").exits(0);
    assertThat(query(READINGS)).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource({"1 0 3,1", "0 1 3,0"})
  void aStoppedLoadIsRefusedOnlyIfItHasCommittedRows(String rows, int code) throws Exception {
    plan(
        "options: {maxErrors: 0, rejectTable: rejects}\nserial:\n- {name: s, scenario: [{name: one, tasks: ["
            + LOAD
            + "]}]}");
    query("INSERT INTO readings VALUES (9)");
    Files.writeString(folder.resolve("in.csv"), "n\n" + rows.replace(' ', '\n'));
    winnow("run").exits(3);
    Files.writeString(folder.resolve("in.csv"), "n\n" + rows.replace(' ', '\n').replace('0', '2'));

    winnow("restart").exits(code);

    assertThat(query(READINGS)).hasSize(code == 0 ? 4 : 2).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DELETE FROM readings WHERE n < 5                          | 0",
        "SELECT 1; TRUNCATE TABLE public.readings                  | 0",
        "DROP TABLE readings; CREATE TABLE readings (n INT)        | 0",
        "DELETE FROM old.readings                                  | 1",
        "DELETE FROM trace WHERE n IN (SELECT n FROM readings)     | 1"
      })
  void anEarlierTaskThatRemovesTheRowsLetsItRun(String sql, int code) throws Exception {
    failAtA(
        "serial:\n- {name: s, scenario: [{name: one, tasks: [{sql: '%s'}, %s, <a>]}]}"
            .formatted(sql, LOAD));

    winnow("restart").exits(code);

    assertThat(query(READINGS)).containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"serial", "parallel"})
  void aRemovalThatIsNotSureToRunFirstDoesNotCount(String kind) throws Exception {
    failAtA(
        "connections: 1\nserial:\n- {name: p, %s: [{name: r, scenario: [{name: one, tasks: [{sql: DELETE FROM readings}]}]}, {name: s, scenario: [{name: one, tasks: [%s, <a>]}]}]}"
            .formatted(kind, LOAD));

    assertThat(winnow("restart").exits(1).err()).contains("would load them again");
  }

  @ParameterizedTest
  @CsvSource({"CASCADE,0", "SET NULL,1"})
  void aRemovalOfTheParentsCountsIfItCascades(String action, int code) throws Exception {
    query(
        "CREATE TABLE gauges (n INT PRIMARY KEY); ALTER TABLE readings ADD FOREIGN KEY (n) REFERENCES gauges ON DELETE "
            + action);
    failAtA(
        "serial:\n- {name: s, scenario: [{name: one, tasks: [{sql: DELETE FROM gauges}, {load: {gauges: in.csv, readings: in.csv}}, <a>]}]}");

    winnow("restart").exits(code);

    assertThat(query(READINGS)).containsExactly("1", "2");
  }

  @Test
  void aTableThatAnErrorTaskHasEmptiedIsLoadedAgain() throws Exception {
    failAtA(
        "serial:\n- {name: s, onError: {tasks: [{sql: DELETE FROM readings}]}, scenario: [{name: one, tasks: ["
            + LOAD
            + ", <a>]}]}");

    winnow("restart").exits(0);

    assertThat(query(READINGS)).containsExactly("1", "2");
  }

  @Test
  void aLoadThatGoesOnIsRefusedIfItsRowsAreGone() throws Exception {
    plan(
        "options: {maxErrors: 0, rejectTable: rejects}\nserial:\n- {name: s, restart: failedTask, onError: {tasks: [{sql: DELETE FROM readings}]}, scenario: [{name: one, tasks: ["
            + LOAD
            + "]}]}");
    Files.writeString(folder.resolve("in.csv"), "n\n1\n0\n");
    winnow("run").exits(3);
    Files.writeString(folder.resolve("in.csv"), "n\n1\n2\n");

    String said = winnow("restart").exits(1).out();

    assertThat(said).contains("that table is empty now");
    String checkpoint = said.replaceFirst("(?s).*runs reset --checkpoint ([^']*)'.*", "$1");
    CommandRun.of("runs", "reset", "--url", url(), "--checkpoint", checkpoint).exits(0);
    winnow("restart").exits(0);
    assertThat(query(READINGS)).containsExactly("1", "2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sql: 'INSERT INTO readings SELECT n FROM old.readings' | 1",
        "sql: 'INSERT INTO readings VALUES (1), (2)', options: {stopOnErrors: 0} | 1",
        "sql: 'DELETE FROM readings; INSERT INTO readings SELECT n FROM old.readings' | 0",
        "sql: 'INSERT INTO readings SELECT n FROM old.readings o WHERE NOT EXISTS (SELECT 1 FROM readings WHERE n = o.n)' | 0",
        "sql: 'CREATE TABLE s (n INT); INSERT INTO s SELECT n FROM old.readings; MERGE INTO readings KEY (n) SELECT n FROM s; DROP TABLE s' | 0"
      })
  void sqlThatLoadsRowsDoesNotLoadThemTwice(String task, int code) throws Exception {
    query("INSERT INTO old.readings VALUES (1), (2)");
    failAtA("serial:\n- {name: s, scenario: [{name: one, tasks: [{%s}, <a>]}]}".formatted(task));

    winnow("restart").exits(code);

    assertThat(query(READINGS)).containsExactly("1", "2");
  }

  private void failAtA(String steps) throws Exception {
    plan(steps);
    breakOnly("a");
    winnow("run").exits(1);
    breakOnly();
  }
}
