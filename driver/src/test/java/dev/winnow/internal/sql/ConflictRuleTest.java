package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConflictRuleTest {
  private static final Syntax SYNTAX = Syntax.of(Syntax.Feature.BACKTICK_NAMES);

  private static ConflictRule of(String sql) {
    return ((InsertText) Recogniser.recognise(sql, SYNTAX, true)).conflictRule();
  }

  @Test
  void theClauseEndsBeforeReturningAndItsParameters() {
    assertThat(
            of(
                "INSERT INTO t AS s VALUES (?) ON CONFLICT (id) DO UPDATE SET n = ? -- why?\n RETURNING n + ?;"))
        .isEqualTo(new ConflictRule("", "s", "ON CONFLICT (id) DO UPDATE SET n = ?", 1));
  }

  @Test
  void aModifierAloneMakesARule() {
    assertThat(of("/* replace */ insert or ignore into t values (1) returning id"))
        .isEqualTo(new ConflictRule("OR IGNORE", "", "", 0));
    assertThat(of("INSERT INTO t VALUES (1)")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          AS new (a, b) ON DUPLICATE KEY UPDATE n = GREATEST(n, VALUES(n)), at = now() | true
          ON CONFLICT (id) DO UPDATE SET (a, b) = (1, 'f(x)') WHERE (t.n < 3)          | true
          ON CONFLICT (id) DO UPDATE SET a = (SELECT 1)                                | false
          ON CONFLICT (id) DO UPDATE SET a = audit()                                   | false
          ON CONFLICT (id) DO UPDATE SET a = mine.lower('x')                           | false
          ON DUPLICATE KEY UPDATE a = `audit` /* */ (1)                                | false
          """)
  void onlyAClauseThatJustWorksOutValuesIsPlain(String clause, boolean plain) {
    assertThat(ConflictRule.plain(clause, SYNTAX)).isEqualTo(plain);
  }
}
