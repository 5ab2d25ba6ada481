package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.CommandRun;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** All tasks of a run know the parents that earlier ones have left out. */
class SkippedKeysTest extends PlanCases {
  private static final String STEPS =
      """
      serial:
      - {name: s, scenario: [{name: one, tasks: [{load: {claims: claims.csv}}]}]}
      - {name: t, scenario: [{name: one, tasks: [%s]}]}
      """;

  @BeforeEach
  void storeAClaimThatTheFileRepeats() throws Exception {
    query(
        "CREATE TABLE claims (id INT PRIMARY KEY, name VARCHAR); INSERT INTO claims VALUES (1, 'old')");
    query("CREATE TABLE lines (id INT PRIMARY KEY, claim_id INT REFERENCES claims)");
    Files.writeString(folder.resolve("claims.csv"), "id,name\n1,new\n2,b\n");
    Files.writeString(folder.resolve("lines.csv"), "id,claim_id\n10,1\n20,2\n");
  }

  @Test
  void aLaterLoadRejectsTheirChildren() throws Exception {
    plan(STEPS.formatted("{load: {lines: lines.csv}}"));

    assertThat(winnow("run").err()).doesNotContain("WN003");

    assertThat(query("SELECT id FROM lines")).containsExactly("20");
  }

  @Test
  void laterSqlChangesNoStoredRowInTheirPlace() throws Exception {
    plan(
        STEPS.formatted(
            "{sql: \"UPDATE claims SET name = 'done' WHERE id = 2\"}, {sql: \"UPDATE claims SET name = 'done' WHERE id = 1\"}"));

    CommandRun run = winnow("run").exits(1);

    assertThat(run.out() + run.err()).contains("dependentWrites");
    assertThat(query("SELECT name FROM claims ORDER BY id")).containsExactly("old", "done");
  }
}
