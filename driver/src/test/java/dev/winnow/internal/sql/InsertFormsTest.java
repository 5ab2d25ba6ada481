package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.winnow.internal.sql.Recognised.Effect;
import dev.winnow.internal.sql.Recognised.PassThrough;
import dev.winnow.internal.sql.ValueText.Form;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InsertFormsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          H2     | 2 | 4 | false | INSERT INTO t (a, b) VALUES (?, ?), (?, ?)
          H2     | 1 | 0 | false | /* a /* b */ */ insert into t direct sorted values (1); // why?
          H2     | 2 | 1 | false | INSERT INTO t VALUES ({d '2026-01-05'}), ({fn ucase(?)})
          H2     | 1 | 0 | false | INSERT INTO t DEFAULT VALUES
          H2     | 1 | 0 | false | INSERT INTO t VALUES ((SELECT max(a) FROM t), ARRAY[1, 2])
          MYSQL  | 1 | 0 | false | INSERT /*+ SET_VAR(x=1) */ LOW_PRIORITY t VALUE (1) # why?
          MYSQL  | 2 | 0 | false | INSERT INTO t PARTITION (p0, p1) (t.a) VALUES ROW(1), ROW(2)
          MYSQL  | 2 | 0 | false | INSERT INTO db.2026_claims () VALUES (), ()
          MYSQL  | 1 | 1 | false | INSERT INTO t VALUES ('it\\'s ?', "a)?", 1--?)
          MYSQL  | 1 | 0 | true  | INSERT HIGH_PRIORITY IGNORE INTO t VALUES (1)
          MYSQL  | 1 | 0 | true  | INSERT /*!40000 IGNORE */ INTO t VALUES (1)
          MYSQL  | 2 | 1 | false | SET STATEMENT max_statement_time=0.5 FOR INSERT t VALUES (1), (?)
          MYSQL  | 1 | 0 | false | INSERT /* IGNORE */ INTO t VALUES (1)
          MYSQL  | 1 | 3 | true  | INSERT INTO t SET a = ?, b = f(?, 1) AS n ON DUPLICATE KEY UPDATE b = ?
          MYSQL  | 1 | 0 | true  | INSERT t VALUES (1) AS n(m) ON DUPLICATE KEY UPDATE a = m
          PG     | 1 | 1 | true  | INSERT INTO t AS x VALUES (?) ON CONFLICT (a) DO NOTHING RETURNING *
          PG     | 1 | 0 | false | INSERT INTO t (a) OVERRIDING SYSTEM VALUE VALUES (1)
          PG     | 1 | 2 | false | INSERT INTO t VALUES (E'\\'?', $x$ '? $$ $x$, ?::jsonb ?? ?, '\\')
          SQLITE | 1 | 0 | true  | INSERT OR IGNORE INTO [a b] VALUES (1)
          SQLITE | 1 | 0 | true  | INSERT OR REPLACE INTO t VALUES (1)
          SQLITE | 1 | 0 | false | INSERT OR ABORT INTO t VALUES (1)
          SQLITE | 1 | 0 | false | INSERT OR FAIL INTO t VALUES (1);;
          MSSQL  | 1 | 1 | false | INSERT #staging VALUES (?, @@spid)
          ORACLE | 1 | 1 | false | INSERT INTO t VALUES (q'[it's ?]', ?)
          """)
  void intercepts(Vendor vendor, int rows, int parameters, boolean upsert, String sql) {
    InsertText insert = vendor.insert(sql);
    assertThat(insert.tuples()).hasSize(rows);
    assertThat(insert.parameterCount()).isEqualTo(parameters);
    assertThat(insert.upsert()).isEqualTo(upsert);
    assertThat(insert.sqlFor(insert.tuples())).isEqualTo(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          H2     | INSERT INTO t SELECT * FROM u
          H2     | INSERT INTO t (SELECT a FROM u)
          H2     | INSERT INTO t VALUES (SELECT a, b FROM u)
          H2     | INSERT INTO t VALUES (1) UNION VALUES (2)
          H2     | INSERT INTO t VALUES (1), (2) ORDER BY 1
          H2     | INSERT INTO t VALUES (1) + 2
          H2     | INSERT INTO t VALUES (?1, ?2)
          H2     | INSERT INTO t (a, b) VALUES (1)
          H2     | INSERT INTO t VALUES (1), (1, 2)
          H2     | INSERT INTO t VALUES (1,)
          H2     | INSERT INTO t VALUES ('open)
          H2     | INSERT INTO t VALUES (1) /* open
          H2     | INSERT INTO t VALUES ((1)
          H2     | INSERT INTO t VALUES (1); SELECT 1
          H2     | select id from final table (insert into t values (1))
          H2     | MERGE INTO t KEY (a) VALUES (1)
          MYSQL  | INSERT DELAYED INTO t VALUES (1)
          MYSQL  | INSERT INTO t VALUES (1) /*!, (2) */
          MYSQL  | /*! INSERT INTO t VALUES (1) */
          MYSQL  | REPLACE INTO t VALUES (1)
          MYSQL  | LOAD DATA INFILE 'f' INTO TABLE t
          MYSQL  | SET STATEMENT sql_mode = '' FOR INSERT INTO t VALUES (1)
          MYSQL  | SET STATEMENT max_statement_time = 1, unique_checks = 0 FOR INSERT INTO t VALUES (1)
          PG     | INSERT INTO t VALUES (1), (2) LIMIT 1
          PG     | WITH x AS (SELECT 1) INSERT INTO t VALUES (1)
          PG     | WITH x AS (INSERT INTO t VALUES (1) RETURNING a) SELECT * FROM x
          PG     | INSERT INTO t VALUES ($1)
          PG     | INSERT INTO t (a[1]) VALUES (1)
          PG     | INSERT INTO t (t.field) VALUES (1)
          PG     | COPY t (a) FROM STDIN
          PG     | EXPLAIN (ANALYZE) INSERT INTO t VALUES (1)
          SQLITE | INSERT OR ROLLBACK INTO t VALUES (1)
          SQLITE | INSERT INTO t VALUES (:a, @b, $c)
          SQLITE | INSERT INTO t (a, A) VALUES (1, 2)
          SQLITE | INSERT INTO t (a, [a]) VALUES (1, 2)
          MSSQL  | INSERT INTO t (a) OUTPUT inserted.id VALUES (1)
          MSSQL  | SET NOCOUNT ON INSERT INTO t VALUES (1)
          ORACLE | INSERT ALL INTO t VALUES (1) INTO u VALUES (2) SELECT * FROM dual
          ORACLE | INSERT INTO t VALUES (?) RETURNING id INTO ?
          ORACLE | INSERT INTO t VALUES (:a)
          """)
  void staysStrict(Vendor vendor, String sql) {
    assertThat(vendor.recognise(sql))
        .isInstanceOfSatisfying(
            PassThrough.class,
            text -> {
              assertThat(text.effect()).isEqualTo(Effect.WRITE);
              assertThat(text.strictInserts()).isOne();
            });
  }

  @Test
  void readsNames() {
    InsertText insert =
        Vendor.PG.insert("INSERT INTO s . \"a\"\"b\" AS \"X\" (c, \"D\") VALUES (1, 2)");
    assertThat(insert.table())
        .containsExactly(new Identifier("s", false), new Identifier("a\"b", true));
    assertThat(insert.tableText()).isEqualTo("s . \"a\"\"b\"");
    assertThat(insert.emptyQueryOf("c")).isEqualTo("SELECT c FROM s . \"a\"\"b\" \"X\" WHERE 1=0");
    assertThat(insert.columns())
        .containsExactly(new Identifier("c", false), new Identifier("D", true));
  }

  @Test
  void columnsAreUnknownOnlyWhereThereAreValuesForThem() {
    assertThat(Vendor.MYSQL.insert("INSERT t VALUES (1)").columns()).isNull();
    assertThat(Vendor.MYSQL.insert("INSERT t VALUES ()").columns()).isEmpty();
    assertThat(Vendor.PG.insert("INSERT INTO t DEFAULT VALUES").columns()).isEmpty();
    assertThat(Vendor.MYSQL.insert("INSERT t SET t.a = 1").columns())
        .containsExactly(new Identifier("a", false));
  }

  @Test
  void numbersParametersThroughRowsAndTail() {
    InsertText insert =
        Vendor.PG.insert(
            "INSERT INTO t VALUES (?, 1), (f(?, ?), ?) ON CONFLICT (a) DO UPDATE SET b = ? RETURNING a + ? /* c */; -- d");
    Tuple second = insert.tuples().get(1);
    assertThat(second.firstParameter()).isEqualTo(1);
    assertThat(second.parameterCount()).isEqualTo(3);
    assertThat(second.values())
        .containsExactly(
            new ValueText("f(?, ?)", Form.EXPRESSION, 1, 2, null),
            new ValueText("?", Form.PARAMETER, 3, 1, null));
    assertThat(insert.tailParameterCount()).isEqualTo(2);
    assertThat(insert.parameterCount()).isEqualTo(6);
    assertThat(insert.returning()).isEqualTo("a + ?");
  }

  @Test
  void aColumnNamedReturningIsNoClause() {
    String sql = "INSERT t SET a = 1 ON DUPLICATE KEY UPDATE returning = returning + 1";
    assertThat(Vendor.MYSQL.insert(sql).returning()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "'a',", "/*", "$a", "BEGIN ", "CREATE;", "; ", "CAST(", "-"})
  void takesLinearTimeOnRepetition(String piece) {
    String sql = "INSERT INTO t VALUES (" + piece.repeat(300_000) + "'";
    Recognised recognised =
        assertTimeoutPreemptively(Duration.ofSeconds(20), () -> Vendor.PG.recognise(sql));
    assertThat(recognised).isInstanceOf(PassThrough.class);
  }

  @Test
  void readsDeepNestingAndManyRows() {
    String deep = "(".repeat(200_000) + "?" + ")".repeat(200_000);
    assertThat(Vendor.H2.value(deep).parameterCount()).isOne();
    String many = "INSERT INTO t VALUES (0, '')" + ", (?, 'a')".repeat(100_000);
    InsertText insert =
        assertTimeoutPreemptively(Duration.ofSeconds(20), () -> Vendor.H2.insert(many));
    assertThat(insert.tuples().get(100_000).firstParameter()).isEqualTo(99_999);
  }
}
