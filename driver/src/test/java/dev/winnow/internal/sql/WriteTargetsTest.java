package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTargetsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE ONLY s.a SET x = (SELECT 1 FROM b) | s.a
          UPDATE LOW_PRIORITY a JOIN b ON (a.x = b.x), c SET b.y = 1 | a b c
          UPDATE OR REPLACE a SET x = 1 | a
          DELETE FROM a USING b WHERE a.x = b.x | a b
          DELETE FROM a LIMIT 1 | a
          INSERT IGNORE a (x) SELECT x FROM b ON DUPLICATE KEY UPDATE x = 1, y = 2 | a
          INSERT INTO a SELECT 1 ON CONFLICT (x) DO UPDATE SET x = replace(x, 1, 2) | a
          MERGE INTO a USING b ON a.x = b.x WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (1) | a
          WITH gone AS (DELETE FROM a RETURNING x) INSERT INTO b SELECT x FROM gone | a b
          EXPLAIN ANALYZE UPDATE a SET x = 1 | a
          COPY a FROM STDIN | a
          LOAD DATA INFILE 'f' REPLACE INTO TABLE a | a
          DELETE FROM a; UPDATE b SET x = 1; COMMIT | b
          BEGIN; UPDATE a SET x = 1; COMMIT | a
          """)
  void findsTheTablesThatAreWritten(String sql, String tables) {
    WriteTargets targets = WriteTargets.of(sql, Syntax.of());

    assertThat(targets.unknown()).isFalse();
    assertThat(targets.tables())
        .map(name -> name.stream().map(Identifier::text).collect(Collectors.joining(".")))
        .containsExactlyInAnyOrder(tables.split(" ", -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"CALL f(1)", "{? = call f(1)}", "DO 'x'", "EXECUTE plan", "BEGIN f(); END"})
  void codeMayWriteAnywhere(String sql) {
    assertThat(WriteTargets.of(sql, Syntax.of()).unknown()).isTrue();
  }

  /** Some of these cannot run in the transaction that a watched write would get. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "VACUUM a",
        "CREATE INDEX CONCURRENTLY i ON a (x)",
        "TRUNCATE a",
        "DELETE FROM a",
        "DELETE FROM a;",
        "LOCK TABLE a",
        "GRANT UPDATE ON a TO b",
        "SELECT x FROM a FOR UPDATE",
        "COPY a TO STDOUT",
        "DECLARE c CURSOR FOR SELECT x FROM a"
      })
  void theseChangeNoRowByItsKey(String sql) {
    WriteTargets targets = WriteTargets.of(sql, Syntax.of());

    assertThat(targets.unknown()).isFalse();
    assertThat(targets.names()).isEmpty();
  }
}
