package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.Recognised.PassThrough;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InsertSelectTest {

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          SELECT * FROM UNNEST(('{1,-2}'::int2[])::bigint[]) => (1::int2::bigint), ('-2'::int2::bigint)
          SELECT * FROM unnest('{ a b ,"NULL",null}'::text[]) => ('a b'::text), ('NULL'::text), (NULL::text)
          SELECT * FROM unnest($${"'\\\\"}$$::text[]) => (E'''\\\\'::text)
          SELECT unnest(ARRAY[-1]::int[]), unnest(ARRAY['a', ?]) => ((-1)::int, 'a'), (NULL::int, ?)
          (SELECT a, ?, now() FROM unnest(?::int[]) AS u (a)) RETURNING a => (?::int, ?, now()) RETURNING a
          VALUES (nullif(unnest(?::text[]), '')) => (nullif((?::text), ''))
          SELECT b::int, v.a AS x FROM (VALUES (?, 1, 0), ('x', 2, 5)) v (a, b, n) ORDER BY n => ((1)::int, ?), ((2)::int, 'x')
          SELECT v.* FROM (VALUES ('1'::date), ('2')) v ON CONFLICT DO NOTHING => ('1'::date), ('2'::date) ON CONFLICT DO NOTHING
          SELECT * FROM unnest(ARRAY['a']) WITH ORDINALITY => ('a', 1::bigint)
          """)
  void aQuerysRowsAreItsListWithTheirValues(String query, String tuples) {
    InsertText insert = Vendor.PG.insert("INSERT INTO t " + query);

    assertThat(insert.sql()).isEqualTo("INSERT INTO t " + query);
    assertThat(insert.sqlFor(insert.tuples())).isEqualTo("INSERT INTO t VALUES " + tuples);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1, 2",
        "SELECT DISTINCT a FROM unnest(?) a",
        "SELECT * FROM unnest(?) WHERE (true)",
        "SELECT * FROM unnest(?) a LIMIT 1",
        "SELECT * FROM unnest(?) a, unnest(?) b",
        "SELECT * FROM unnest(?) a JOIN u ON true",
        "SELECT * FROM unnest(?) UNION ALL SELECT 1",
        "SELECT a FROM unnest(?) a GROUP BY a",
        "SELECT max(a) FROM unnest(?) a",
        "SELECT a, row_number() OVER () FROM unnest(?) a",
        "SELECT a, generate_series(1, 2) FROM unnest(?) a",
        "SELECT a, s.now() FROM unnest(?) a",
        "SELECT a, (SELECT 1) FROM unnest(?) a",
        "SELECT unnest(?) FROM unnest(?) a",
        "SELECT unnest(?) WHERE false",
        "SELECT a FROM unnest(?) a ORDER BY a",
        "SELECT a FROM unnest(?, ?) u (a, b)",
        "SELECT a FROM unnest(?) WITH ORDINALITY u (a, n) ORDER BY n DESC",
        "SELECT a AS n FROM unnest(?) WITH ORDINALITY u (a, n) ORDER BY n",
        "SELECT a FROM (VALUES (1, 1), (2, 0)) v (a, n) ORDER BY n",
        "SELECT a FROM (VALUES (1, 0), (2, 0)) v (a, n) ORDER BY n",
        "SELECT a / 2 FROM (VALUES (1), (2.5)) v (a)",
        "SELECT a, a FROM (VALUES (random())) v (a)",
        "SELECT * FROM (VALUES (?::date), (?)) v",
        "SELECT * FROM (VALUES (now()), ('2026-01-05')) v",
        "SELECT * FROM (VALUES ('1'::real), ('1'::int)) v",
        "SELECT * FROM (VALUES (1), (2) LIMIT 1) v",
        "SELECT * FROM (VALUES (1), (2, 3)) v",
        "SELECT * FROM (VALUES (DEFAULT)) v",
        "SELECT * FROM unnest(?::claims[])",
        "SELECT * FROM unnest(?, ARRAY[1])",
        "SELECT * FROM unnest(ARRAY[[1], [2]])",
        "SELECT * FROM unnest(ARRAY[ARRAY[1]])",
        "SELECT * FROM unnest(ARRAY['{1}'::int[]])",
        "SELECT * FROM unnest('{{1},{2}}'::int[])",
        "SELECT * FROM unnest('{1,,2}'::int[])",
        "SELECT * FROM unnest('{1,2'::int[])",
        "SELECT * FROM unnest('{}'::int[])",
        "SELECT unnest('{(1,1),(0,0);(2,2),(1,1)}'::box[])",
        "SELECT * FROM unnest(string_to_array(?, ','))",
        "VALUES (unnest(f(?)))"
      })
  void anyOtherQueryStaysStrict(String query) {
    assertThat(Vendor.PG.recognise("INSERT INTO t " + query))
        .isInstanceOfSatisfying(
            PassThrough.class, text -> assertThat(text.strictInserts()).isEqualTo(1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG     | ON CONFLICT (k) DO UPDATE SET a = 1 WHERE t.* IS DISTINCT FROM excluded.* RETURNING k | k
          PG     | ON CONFLICT (k) DO UPDATE SET a = excluded.update RETURNING k | k
          PG     | ON CONFLICT (k) DO UPDATE SET a = excluded.returning RETURNING t.into | t.into
          PG     | ON CONFLICT (k) DO UPDATE SET a = t.case RETURNING k AS into | k AS into
          PG     | ON CONFLICT (k) DO UPDATE SET a = 1 WHERE t.returning |
          SQLITE | ON CONFLICT (k) DO UPDATE SET a = excluded.[else] RETURNING * | *
          MYSQL  | ON DUPLICATE KEY UPDATE a = t.and RETURNING k | k
          MYSQL  | ON DUPLICATE KEY UPDATE a = a * returning + 1 |
          MYSQL  | ON DUPLICATE KEY UPDATE a = a DIV returning + 1 |
          """)
  void aKeywordBesideADotOrAfterAsIsAName(Vendor vendor, String tail, String returning) {
    assertThat(vendor.insert("INSERT INTO t VALUES (1) " + tail).returning()).isEqualTo(returning);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a AS update, b AS delete, c AS into FROM t",
        "SELECT t.into, t.for AS share FROM t",
        "SELECT delete.a FROM t AS delete"
      })
  void suchANameMakesNoWriteOfAQuery(String sql) {
    assertThat(((PassThrough) Vendor.PG.recognise(sql)).sideEffects()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "UPDATE copy SET a = 1, COPY",
    "UPDATE OR FAIL fail SET a = 1, FAIL",
    "DELETE FROM quick WHERE a = 1, QUICK",
    "INSERT INTO merge SELECT * FROM u, MERGE",
    "INSERT INTO ignore.t SELECT * FROM u, T"
  })
  void aTableMayHaveTheNameOfAModifier(String sql, String table) {
    assertThat(((PassThrough) Vendor.SQLITE.recognise(sql)).work().targets())
        .containsExactly(table);
  }
}
