package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A journal as format 1 wrote it. The fixture must never change: it stands for users' own. */
class StoredJournalTest extends PlanCases {
  static final String STEPS =
      """
      serial:
      - {name: p, restart: failedChildren, parallel: [{name: s, scenario: [{name: one, tasks: [<a>, {load: {trace: in.csv}}]}]}]}
      - {name: t, restart: failedTask, onError: {tasks: [<h>]}, scenario: [{name: two, tasks: [<b>, <c>]}]}
      """;

  @BeforeEach
  void restore() throws Exception {
    query("RUNSCRIPT FROM 'classpath:/format-1/journal.sql'");
    plan(STEPS);
  }

  @Test
  void formatOneIsShownAndRestarted() throws Exception {
    assertThat(winnow("status").exits(1).out())
        .containsPattern("- t +failed +2 ")
        .containsPattern("load: trace +done +2 ");

    winnow("restart").exits(0);

    assertThat(ran()).containsExactly("c");
  }

  @Test
  void aRunOfTheFirstReleaseGoesOnOnlyWithItsValues() throws Exception {
    query(
        "DROP TABLE winnow_plans, winnow_plan_steps; RUNSCRIPT FROM 'classpath:/format-1/journal-with-variables.sql'");
    plan(
        """
        serial:
        - {name: s, restart: failedTask, scenario: [{name: one, tasks: [
           {sql: "INSERT INTO trace (task) SELECT '${SITE}'"},
           {load: {trace: 'in-${DAY}.csv'}},
           {sql: "INSERT INTO trace (task) SELECT 'mended end of ${SITE}'"}]}]}
        """);
    Map<String, String> same = Map.of("SITE", "north", "DAY", "0104");
    Map<String, String> nextDay = Map.of("SITE", "north", "DAY", "0105");
    assertThat(winnow("restart", Map.of("SITE", "south", "DAY", "0104")).exits(1).err())
        .contains("has finished");
    assertThat(winnow("restart", nextDay).exits(1).err()).contains("its variable DAY");
    assertThat(winnow("restart", same).exits(1).out()).contains("There is no");
    assertThat(winnow("restart", nextDay).exits(1).err()).contains("value of DAY");
    Files.writeString(folder.resolve("in-0104.csv"), "task\nrow\n");

    winnow("restart", same).exits(0);

    assertThat(ran()).containsExactly("row", "mended end of north");
  }

  @Test
  void aNewerFormatIsRefused() throws Exception {
    query("UPDATE winnow_plans SET format_version = 2");

    for (String command : List.of("status", "restart", "run")) {
      assertThat(winnow(command).exits(1).err()).contains("format 2", "upgrade");
    }
  }
}
