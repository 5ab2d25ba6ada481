package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.Recognised.PassThrough;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SideEffectsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG     | SETS_BY_FUNCTION      | SELECT Set_Config('a.b', '1', false)
          PG     | SETS_BY_FUNCTION      | select pg_catalog."set_config" /* now */ (?, ?, true)
          PG     | SETS_BY_FUNCTION      | DO $$ BEGIN PERFORM SET_config('a.b', '', true); END $$
          PG     | CHANGES_SCHEMA        | SELECT Set_Config('Search_Path', 'b', false)
          PG     | CHANGES_SCHEMA        | SELECT set_config(E'search\\137path', 'b', false)
          PG     | CHANGES_SCHEMA        | SELECT 1; DO 'BEGIN EXECUTE ''Reset ALL''; END'
          PG     | CHANGES_SYNTAX        | SET Standard_Conforming_Strings = off
          PG     | CHANGES_ENCODING      | set names 'LATIN1'
          PG     | DEFERS_CONSTRAINTS    | Set Constraints/**/All Deferred
          PG     | CHECKS_CONSTRAINTS    | SET CONSTRAINTS a, b IMMEDIATE
          PG     | ENDS_CHUNK            | /* step */ update "app" . Batch_Step_Execution SET a = 1
          MYSQL  | ENDS_CHUNK            | UPDATE`BATCH_STEP_EXECUTION_CONTEXT`SET a = 1
          MYSQL  | CHANGES_SCHEMA        | /*!40014 SET FOREIGN_KEY_CHECKS=0 */
          MYSQL  | CHANGES_SYNTAX        | /*!40101 SET @@session.sql_mode = @old */
          MYSQL  | LOCKS_TABLES          | Lock /* all */ Tables t WRITE
          MYSQL  | LOCKS_TABLES          | UNLOCK TABLES
          SQLITE | DEFERS_CONSTRAINTS    | PRAGMA defer_foreign_keys /* now */ = "On"
          SQLITE | DEFERS_CONSTRAINTS    | pragma main.Defer_Foreign_Keys(1)
          """)
  void seesThemInAnySpelling(Vendor vendor, SideEffect effect, String sql) {
    assertThat(((PassThrough) vendor.recognise(sql)).sideEffects()).contains(effect);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG     | []                                 | SELECT role, mode FROM users; SELECT 1
          PG     | []                                 | SELECT /* set_config */ role FROM users
          PG     | [CHANGES_SETTING]                  | SET /* constraints immediate */ work_mem = 64
          PG     | [WRITES]                           | UPDATE batch_step_execution_seq SET role = 1
          PG     | [WRITES, LOCKS_TABLES]             | LOCK TABLE t IN SHARE MODE
          PG     | [WRITES, CHANGES_SCHEMA]           | CREATE TABLE t (mode INT)
          MYSQL  | [WRITES, CHANGES_SETTING, SEVERAL] | REPLACE INTO t VALUES ('lock tables, reset'); SELECT 1
          SQLITE | [CHANGES_SETTING]                  | PRAGMA cache_size = 1
          """)
  void findsNoneInDataOrComments(Vendor vendor, String expected, String sql) {
    assertThat(((PassThrough) vendor.recognise(sql)).sideEffects()).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG     | ORDER LINES | Delete From "order lines"
          PG     | T           | DELETE /* where */ FROM s.t WHERE id IN (SELECT id FROM kept)
          PG     | T           | DO $$ BEGIN EXECUTE 'drop/**/table t'; END $$; SELECT * FROM kept
          PG     | T           | WITH gone AS (DELETE FROM t) SELECT 1; TABLE kept
          MYSQL  | T           | /*!40000 DROP TABLES a, `t` */
          SQLITE | T           | DELETE FROM 't'
          MYSQL  | T           | DELETE x FROM a JOIN b ON b.c = 'where' JOIN t x
          """)
  void findsTheTablesThatLoseRows(Vendor vendor, String table, String sql) {
    assertThat(Mentions.removalTargets(sql, vendor.syntax()))
        .contains(table)
        .doesNotContain("KEPT");
  }
}
