package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.vendor.Dialects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextWeightTest {
  private static final Syntax MYSQL = Dialects.mySqlSyntax("");
  private static final Syntax POSTGRES = Dialects.postgresSyntax(true);

  @Test
  void onlyCommasBetweenValuesAddToIt() {
    assertThat(TextWeight.of("('a,\\',b', \"c,',d\")", MYSQL))
        .isEqualTo(TextWeight.of("('a;\\';b', \"c;';d\")", MYSQL));
    assertThat(TextWeight.of("('a\\\\',1,2)", MYSQL))
        .isGreaterThan(TextWeight.of("('a\\\\.1.2')", MYSQL));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/* ' */", "-- '\n", "$$'$$", "\"'\"", "E'\\''", "'a\\'"})
  void noQuoteHidesTheTokensAfterIt(String start) {
    assertThat(TextWeight.of(start + "+(".repeat(1_000), POSTGRES)).isGreaterThan(2_000 * 30);
  }

  @Test
  void aStringWeighsItsTokensOnlyIfItIsRun() {
    String string = " '" + "+(".repeat(1_000) + "'";
    assertThat(TextWeight.of("UPDATE t SET a =" + string, POSTGRES)).isLessThan(2_000 * 7);
    assertThat(TextWeight.of("SELECT 1; DO" + string, POSTGRES)).isGreaterThan(2_000 * 30);
  }

  @Test
  void aQueryThatSpellsMoreThanAHeapHoldsStaysStrict() {
    String sql =
        "INSERT INTO t (a, b) SELECT '%s', unnest('{%s1}'::int[])"
            .formatted("x".repeat(1 << 20), "1,".repeat(1 << 18));
    assertThat(Recogniser.recognise(sql, POSTGRES, false))
        .isInstanceOfSatisfying(
            Recognised.PassThrough.class, other -> assertThat(other.strictInserts()).isOne());
  }
}
