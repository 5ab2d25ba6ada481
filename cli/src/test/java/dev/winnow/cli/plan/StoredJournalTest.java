package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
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
    assertThat(winnow("status").exits(0).out())
        .containsPattern("- t +failed +2 ")
        .containsPattern("load: trace +done +2 ");

    winnow("restart").exits(0);

    assertThat(ran()).containsExactly("c");
  }

  @Test
  void aNewerFormatIsRefused() throws Exception {
    query("UPDATE winnow_plans SET format_version = 2");

    for (String command : List.of("status", "restart", "run")) {
      assertThat(winnow(command).exits(1).err()).contains("format 2", "upgrade");
    }
  }
}
