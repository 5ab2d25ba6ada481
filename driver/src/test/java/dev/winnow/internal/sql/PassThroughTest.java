package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.Recognised.Effect;
import dev.winnow.internal.sql.Recognised.PassThrough;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PassThroughTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          H2     | READ       | ; -- nothing
          H2     | READ       | SELECT 'insert into t', "delete" FROM t FOR UPDATE
          H2     | READ       | (VALUES 1) UNION (TABLE t)
          MYSQL  | READ       | SELECT INSERT('abc', 1, 1, 'x'), REPLACE(a, b, c), TRUNCATE(1.5, 0)
          MYSQL  | READ       | SELECT a INTO @a FROM t
          MYSQL  | READ       | SHOW CREATE TABLE t
          PG     | READ       | WITH x AS (SELECT 1) SELECT t.update FROM t FOR NO KEY UPDATE
          PG     | READ       | EXPLAIN INSERT INTO t VALUES (1)
          PG     | READ       | EXPLAIN ANALYZE SELECT 1
          MYSQL  | SETTING    | SET @autocommit = 1, @old = @@autocommit
          SQLITE | READ       | SELECT savepoint, rollback FROM t
          MYSQL  | SETTING    | SET GLOBAL autocommit = 0
          MYSQL  | SETTING    | SELECT 1; USE claims
          PG     | SETTING    | SET TRANSACTION ISOLATION LEVEL READ COMMITTED
          PG     | SETTING    | SET search_path = a, autocommit
          SQLITE | SETTING    | PRAGMA foreign_keys = ON
          H2     | WRITE      | SELECT * FROM OLD TABLE (DELETE FROM t)
          H2     | WRITE      | SELECT 'open
          H2     | WRITE      | {? = call f(?)}
          MYSQL  | WRITE      | UPDATE t SET a = INSERT(a, 1, 1, 'x')
          MYSQL  | WRITE      | BEGIN NOT ATOMIC IF a THEN DELETE FROM t; END IF; END
          PG     | WRITE      | SELECT * INTO copy FROM t
          PG     | WRITE      | WITH x AS (UPDATE t SET a = 1 RETURNING a) SELECT * FROM x
          PG     | WRITE      | EXPLAIN ANALYZE DELETE FROM t
          PG     | WRITE      | DO $$ BEGIN INSERT INTO t VALUES (1); END $$
          PG     | WRITE      | PREPARE p AS INSERT INTO t VALUES ($1)
          SQLITE | WRITE      | UPDATE OR ROLLBACK t SET a = 1
          H2     | DEFINITION | SELECT 1; DROP TABLE t
          H2     | DEFINITION | GRANT INSERT ON t TO u
          MYSQL  | DEFINITION | /*!40000 ALTER TABLE t DISABLE KEYS */
          MYSQL  | DEFINITION | SET STATEMENT lock_wait_timeout = 1 FOR ALTER TABLE t ADD b INT
          """)
  void judgesTheEffect(Vendor vendor, Effect effect, String sql) {
    PassThrough text = (PassThrough) vendor.recognise(sql);
    assertThat(text.effect()).isEqualTo(effect);
    assertThat(text.strictInserts()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SQLITE | CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; INSERT INTO u VALUES (1); END
          SQLITE | CREATE TRIGGER g INSERT ON t BEGIN SELECT CASE WHEN a THEN new.end END; SELECT 1; END
          MYSQL  | CREATE DEFINER=a@b PROCEDURE p() l: BEGIN BEGIN END; IF a THEN COMMIT; END IF; END l
          MYSQL  | CREATE PROCEDURE p() BEGIN START TRANSACTION; CASE a WHEN 1 THEN DO 1; END CASE; END
          MYSQL  | CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW IF a THEN DO 1; INSERT u VALUE (); END IF
          MYSQL  | CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET new.begin = IF(a, 1, 2)
          PG     | CREATE FUNCTION f() RETURNS int BEGIN ATOMIC INSERT INTO t VALUES (1); SELECT 1; END
          PG     | CREATE FUNCTION f() RETURNS int RETURN CASE WHEN a THEN 1 END
          PG     | CREATE PROCEDURE p() AS $$ BEGIN COMMIT; END $$ LANGUAGE plpgsql
          PG     | CREATE RULE r AS ON INSERT TO t DO (INSERT INTO u VALUES (1); NOTIFY u)
          """)
  void aRoutineIsOneDefinitionThatEndsWhereItsBodyDoes(Vendor vendor, String sql) {
    PassThrough text = (PassThrough) vendor.recognise(sql + "; select 1");
    assertThat(text.effect()).isEqualTo(Effect.DEFINITION);
    assertThat(text.strictInserts()).isZero();
    assertThat(text.openings()).hasSize(2).last().isEqualTo(List.of("SELECT"));
  }

  @Test
  void countsAndOpensEachStatement() {
    String sql = "set @@session.sql_mode = ''; insert t value (1); replace `t` value (2)";
    assertThat(Vendor.MYSQL.recognise(sql))
        .isEqualTo(
            new PassThrough(
                Effect.WRITE,
                2,
                List.of(
                    List.of("SET", "SESSION", "SQL_MODE"),
                    List.of("INSERT", "T", "VALUE"),
                    List.of("REPLACE", "VALUE")),
                Set.of(
                    SideEffect.WRITES,
                    SideEffect.SEVERAL,
                    SideEffect.CHANGES_SETTING,
                    SideEffect.CHANGES_SCHEMA,
                    SideEffect.CHANGES_SYNTAX),
                new StatementWork(
                    Set.of("T"),
                    Set.of("T"),
                    Set.of(List.of(new Identifier("t", false)), List.of(new Identifier("t", true))),
                    Set.of(),
                    false),
                Vendor.MYSQL.syntax()));
  }
}
