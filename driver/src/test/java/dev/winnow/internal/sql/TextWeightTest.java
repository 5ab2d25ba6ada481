package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.vendor.Dialects;
import java.util.List;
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

  /** A heap of 256 MB gives a driver's statement 192 MB, and the proxy's 112 MB. */
  @Test
  void longListsOfKeysFitASmallHeap() {
    String uuid = "'123e4567-e89b-12d3-a456-426614174000',";
    assertThat(
            TextWeight.of("DELETE FROM t WHERE id IN (" + "1234567,".repeat(1_000) + "1)", MYSQL))
        .isLessThan((192L << 20) / 1_200);
    for (String list : List.of("IN (%s'')", "= ANY (ARRAY[%s''])")) {
      String sql = "SELECT 1 FROM t WHERE id " + list.formatted(uuid.repeat(1_000));
      assertThat(TextWeight.of(sql, POSTGRES)).isLessThan((112L << 20) / 250);
    }
    assertThat(TextWeight.of("SELECT '" + "a+".repeat(1_000) + "'", POSTGRES))
        .isGreaterThan(2_000 * 16);
  }
}
