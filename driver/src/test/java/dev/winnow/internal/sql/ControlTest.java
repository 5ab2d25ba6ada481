package dev.winnow.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.Recognised.Action;
import dev.winnow.internal.sql.Recognised.Control;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          PG     | BEGIN              | begin;
          PG     | BEGIN              | BEGIN ISOLATION LEVEL SERIALIZABLE, READ WRITE
          MYSQL  | BEGIN              | BEGIN WORK
          MYSQL  | BEGIN              | START TRANSACTION /*!40100 WITH CONSISTENT SNAPSHOT */
          SQLITE | BEGIN              | BEGIN IMMEDIATE TRANSACTION
          H2     | COMMIT             | /* done */ COMMIT WORK
          SQLITE | COMMIT             | END TRANSACTION
          PG     | COMMIT             | END
          MYSQL  | COMMIT             | COMMIT AND NO CHAIN NO RELEASE
          ORACLE | COMMIT             | COMMIT WRITE BATCH NOWAIT
          PG     | COMMIT_AND_CHAIN   | COMMIT AND CHAIN
          PG     | ROLLBACK           | ABORT
          PG     | ROLLBACK_AND_CHAIN | ROLLBACK WORK AND CHAIN
          MYSQL  | AUTO_COMMIT_ON     | SET autocommit=1
          MYSQL  | AUTO_COMMIT_ON     | SET @@session.autocommit := 'on'
          MYSQL  | AUTO_COMMIT_OFF    | SET SESSION `autocommit` = FALSE
          MYSQL  | AUTO_COMMIT_OFF    | /*!40101 SET @@AUTOCOMMIT = 0 */
          H2     | AUTO_COMMIT_ON     | SET AUTOCOMMIT ON
          MYSQL  | TWO_PHASE          | XA START 'x'
          PG     | TWO_PHASE          | PREPARE TRANSACTION 'x'
          PG     | TWO_PHASE          | ROLLBACK PREPARED 'x'
          H2     | TWO_PHASE          | PREPARE COMMIT x
          H2     | UNTRACEABLE        | INSERT INTO t VALUES (1); COMMIT
          H2     | UNTRACEABLE        | BEGIN; SELECT 1
          H2     | UNTRACEABLE        | COMMIT TRANSACTION in_doubt
          MYSQL  | UNTRACEABLE        | SET sql_mode = '', autocommit = 0
          MYSQL  | UNTRACEABLE        | SET autocommit = 0, sql_mode = ''
          MYSQL  | UNTRACEABLE        | SET autocommit = @old
          MYSQL  | UNTRACEABLE        | COMMIT /*!80000 AND CHAIN */
          MYSQL  | UNTRACEABLE        | BEGIN NOT ATOMIC DELETE FROM t; COMMIT; END
          MYSQL  | UNTRACEABLE        | IF 1 THEN COMMIT; END IF
          SQLITE | UNTRACEABLE        | CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END; COMMIT
          SQLITE | UNTRACEABLE        | COMMIT /* open
          MSSQL  | UNTRACEABLE        | DELETE FROM t COMMIT
          MSSQL  | UNTRACEABLE        | BEGIN TRAN DELETE FROM t
          """)
  void readsControl(Vendor vendor, Action action, String sql) {
    assertThat(vendor.recognise(sql)).isEqualTo(new Control(action, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SAVEPOINT             | a         | false | SAVEPOINT a
          SAVEPOINT             | A b       | true  | SAVEPOINT "A b";
          SAVEPOINT             | a         | false | SAVEPOINT a ON ROLLBACK RETAIN CURSORS
          RELEASE_SAVEPOINT     | a         | false | RELEASE a
          RELEASE_SAVEPOINT     | a         | true  | RELEASE SAVEPOINT `a`
          RELEASE_SAVEPOINT     | savepoint | false | RELEASE savepoint
          ROLLBACK_TO_SAVEPOINT | a         | false | ROLLBACK TO a
          ROLLBACK_TO_SAVEPOINT | a         | false | ROLLBACK TRANSACTION TO SAVEPOINT a
          """)
  void readsSavepoints(Action action, String name, boolean quoted, String sql) {
    assertThat(Vendor.SQLITE.recognise(sql))
        .isEqualTo(new Control(action, new Identifier(name, quoted)));
  }
}
