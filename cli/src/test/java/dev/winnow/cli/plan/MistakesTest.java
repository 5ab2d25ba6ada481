package dev.winnow.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.cli.CommandRun;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.plan.definition.Variables;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mistake in a plan is named with its line, before anything runs. */
class MistakesTest extends PlanCases {
  private static final String GOOD =
      """
      serial:
        - name: first
          scenario:
            - name: one
              tasks:
                - <a>
        - name: second
          restart: failedTask
          scenario:
            - name: two
              tasks:
                - sql: SELECT 1
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "restart: failedTask | restart: failedChildren          | 10: restart must be newSession or failedStep or failedTask",
        "restart: failedTask | restrat: failedTask              | 10: a step has no key restrat",
        "restart: failedTask | name: again                      | 10: name is given twice",
        "restart: failedTask | serial: []                       | 11: a step needs exactly one of",
        "restart: failedTask | timeout: 30                      | 10: timeout must be a time",
        "restart: failedTask | maxFailedChildren: -1            | 10: maxFailedChildren must be a whole number",
        "restart: failedTask | onError: {then: retry}           | 10: then must be raise or ignore",
        "name: second        | timeout: 1s                      | 9: a step needs name",
        "sql: SELECT 1       | sql:                             | 14: sql is empty",
        "sql: SELECT 1       | sql: SELECT a: b                 | 14: this is not YAML",
        "sql: SELECT 1       | sql: SELECT ${WINNOW_NEVER_SET}  | 14: the environment has no WINNOW_NEVER_SET",
        "sql: SELECT 1       | sql: SELECT 1; COMMIT            | 14: a task is one transaction",
        "sql: SELECT 1       | command: ls -l                   | 14: command must be a list",
        "sql: SELECT 1       | load: {t: {a: b}}                | 14: t must",
        "sql: SELECT 1       | load: {t: '-'}                   | 14: a plan cannot load standard input",
        "sql: SELECT 1       | {load: {t: a}, format: {nul: x}} | 14: ",
        "sql: SELECT 1       | {sql: a, options: {onStop: no}}  | 14: Winnow's option onStop",
        "sql: SELECT 1       | {sql: a, options: {checkpoint: c}} | 14: each load of a plan gets a checkpoint",
        "serial:             | parallel:                        | 3: the plan has no key parallel",
        "serial:             | password:                        | 3: a plan holds no password"
      })
  void isNamedWithItsLine(String right, String wrong, String message) throws Exception {
    plan(GOOD.replace(right, wrong));

    assertThat(winnow("run").exits(2).err()).contains("plan.yaml, line " + message);
    assertThat(
            query(
                "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'WINNOW%'"))
        .isEmpty();
    assertThat(ran()).isEmpty();
  }

  @Test
  void checkNeedsNoDatabaseAndWarnsOfAMissingFile() throws Exception {
    Files.writeString(
        folder.resolve("plan.yaml"),
        ("\uFEFFname: n\u200D\nurl: jdbc:none:x\n" + GOOD.replace("<a>", "load: {t: later.csv}"))
            .replace("\n", "\r\n"));

    CommandRun check = winnow("check").exits(0);

    assertThat(check.out()).contains("2 tasks");
    assertThat(check.err()).contains("line 8", "later.csv");
  }

  @Test
  void aCommentThatOnlySomeDatabasesKnowHidesNoQuote() {
    Variables variables = new Variables(Map.of("V", "it's secret"));

    assertThatThrownBy(() -> variables.inSql("// don't\nSELECT ${V}, 'a'", Failure::wrongUse))
        .hasMessageContaining("single quotes");
    assertThat(variables.inSql("-- don't\nSELECT '${V}'", Failure::wrongUse))
        .endsWith("SELECT 'it''s secret'");
  }

  @Test
  void anEndlessOrTooDeepPlanIsRefused() throws Exception {
    plan("serial: &steps [{name: again, serial: *steps}]");
    assertThat(winnow("check").exits(2).err()).contains("holds an alias of itself");
    plan("serial: " + "[{name: a, serial: ".repeat(31) + "[]" + "}]".repeat(31));
    assertThat(winnow("check").exits(2).err()).contains("nested 30 deep");
    plan("serial: " + "[".repeat(100_000));
    assertThat(winnow("check").exits(2).err()).contains("nested more than");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "DELETE FROM ${V}                 | audit.t1   | DELETE FROM audit.t1",
        "SELECT 'it''s ${V}', '$${V}'     | a' OR '$1  | SELECT 'it''s a'' OR ''$1', '${V}'",
        "SELECT /* ' */ '${V}'            | 2026-01-02 | SELECT /* ' */ '2026-01-02'",
        "SELECT 1 -${V}                   | -5         | SELECT 1 - -5",
        "SELECT [it's], ${V}, 'a'         | 1 OR 1=1   | refused",
        "SELECT /* /* */ ' */ ${V}, 'a'   | 1 OR 1=1   | refused",
        "SELECT 'a' = ${V}                | 1 OR 1=1   | refused",
        "SELECT \"'${V}'\"                | a\"b       | refused",
        "SELECT $$ '${V}' $$              | a$$b       | refused",
        "SELECT 1 -- '${V}'               | a b        | refused",
        "SELECT '${V}'                    | a\\        | refused"
      })
  void aVariableInSqlStaysText(String sql, String value, String expected) {
    String filled;
    try {
      filled = new Variables(Map.of("V", value)).inSql(sql, Failure::wrongUse);
    } catch (Failure refusal) {
      filled = "refused";
    }

    assertThat(filled).isEqualTo(expected);
  }
}
