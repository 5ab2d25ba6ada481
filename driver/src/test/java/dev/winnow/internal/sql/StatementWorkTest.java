package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementWorkTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM t",
        "DELETE FROM s.t AS a",
        "DELETE FROM ONLY \"t\"",
        "TRUNCATE TABLE t",
        "TRUNCATE t RESTART IDENTITY",
        "INSERT INTO t SELECT * FROM UNNEST(ARRAY[1, 2]) LIMIT 1",
        "INSERT INTO t SELECT a FROM (VALUES (1)) v (a) WHERE a > 0",
        "INSERT INTO t SELECT 1 FROM DUAL",
        "INSERT INTO t SELECT a, b FROM UNNEST(?, ?) v (a, b) ORDER BY a, b",
        "COPY t FROM '/data'",
        "LOAD DATA INFILE 'f' INTO TABLE t"
      })
  void addingGivenRowsOrRemovingAllCountsOnNoRow(String sql) {
    assertThat(work(sql).targets()).containsExactly("T");
    assertThat(work(sql).dependentTargets()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      UPDATE t SET a = 1 | T
      UPDATE OR IGNORE s.t AS x SET a = 1 | T
      DELETE FROM t WHERE a = 1 | T
      DELETE FROM t ORDER BY a LIMIT 1 | T
      INSERT INTO t SELECT * FROM u | T
      INSERT INTO t TABLE u | T
      INSERT INTO t SELECT a FROM generate_series(1, 2) g, u | T
      INSERT INTO t SELECT a FROM (SELECT 1 AS b) v, u | T
      INSERT INTO t SELECT 1 ON CONFLICT (a) DO UPDATE SET b = 2 | T
      REPLACE INTO t VALUES (1) | T
      MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN DELETE | T
      LOAD DATA INFILE 'f' REPLACE INTO TABLE t | T
      UPDATE t, u SET u.a = 1 | ''
      DELETE u FROM t JOIN u ON t.a = u.a | ''
      WITH d AS (DELETE FROM t RETURNING a) SELECT * FROM d | ''
      COPY (DELETE FROM t RETURNING a) TO STDOUT | ''
      CALL tidy() | ''
      DECLARE n INT; BEGIN tidy; END | ''
      """)
  void anyOtherWriteMayCountOnARow(String sql, String table) {
    assertThat(work(sql).dependentTargets()).containsExactly(table);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM t WHERE a IN (1, 2)",
        "CREATE INDEX ON t (a)",
        "ANALYZE t",
        "CALL NEXT VALUE FOR s.keys",
        "LOCK TABLE t",
        "DEALLOCATE s",
        "COPY t TO STDOUT",
        "DECLARE c CURSOR FOR SELECT a FROM t",
        "FETCH 10 FROM c",
        "SET search_path = s"
      })
  void muchDoesNoWork(String sql) {
    assertThat(work(sql)).isEqualTo(StatementWork.NONE);
  }

  @Test
  void aQueryTellsWhatItCalls() {
    assertThat(work("SELECT audit(1), s.\"max\"(2), max(3), 'f(4)'").calls())
        .containsExactlyInAnyOrder("AUDIT", "MAX");
    assertThat(work("INSERT INTO t (a) SELECT audit(1)").calls()).containsExactly("AUDIT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM t FOR UPDATE",
        "SELECT a FROM t FOR KEY SHARE",
        "SELECT a FROM t LOCK IN SHARE MODE",
        "SELECT pg_advisory_xact_lock(1)"
      })
  void aQueryTellsThatItLocks(String sql) {
    assertThat(work(sql).locks()).isTrue();
    assertThat(work(sql).calls()).isEmpty();
  }

  private static StatementWork work(String sql) {
    return ((Recognised.PassThrough) Recogniser.recognise(sql, Syntax.of(), false)).work();
  }
}
