package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClearedTablesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "/* anew */ delete from s.\"t\" where id in (select id from u) | S.T",
        "DELETE FROM t USING u                                        | T",
        "DELETE t FROM t JOIN u ON t.id = u.id                        | T",
        "TRUNCATE ONLY t, u RESTART IDENTITY CASCADE                  | T+ U+",
        "TRUNCATE TABLE t                                             | T",
        "DROP TABLE IF EXISTS t, u CASCADE                            | T U",
        "CREATE TEMP TABLE IF NOT EXISTS t (a INT, b INT)             | T",
        "CREATE OR REPLACE TABLE t (a INT)                            | T",
        "DO $$ BEGIN DELETE FROM t; TRUNCATE u; END $$                | T U",
        "CREATE TABLE IF NOT EXISTS t (a INT REFERENCES u ON DELETE CASCADE) | ~~",
        "INSERT INTO log VALUES ('DELETE FROM t')                     | ~~",
        "DROP INDEX t                                                 | ~~"
      })
  void onlyTheTablesThatLoseRowsAreCertain(String sql, String expected) {
    assertThat(
            ClearedTables.of(sql, Syntax.of(Syntax.Feature.DOLLAR_QUOTES)).stream()
                .map(target -> String.join(".", target.name()) + (target.cascades() ? "+" : ""))
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }
}
