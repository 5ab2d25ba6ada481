package dev.winnow.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TolerantTablesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          claims            |          | s | CLAIMS      | true
          claims            |          | s | claims2     | false
          a , claim_* ,b    |          | s | claim_lines | true
          claim_*           |          | s | claimslines | false
          *a*a              |          | s | a           | false
          a*b*c             |          | s | abxbc       | true
          staging.*         |          | s | t           | false
          staging.*         |          | Staging | t     | true
          "my.schema"."a,b" |          | my.schema | a,b | true
          *                 | *_log    | s | audit_log   | false
          *                 | other.t  | s | t           | true
          t                 | t        | s | t           | false
          """)
  void matchesNames(String tables, String excluded, String schema, String table, boolean tolerant)
      throws SQLException {
    assertThat(TolerantTables.of(tables, excluded).includes(schema, table)).isEqualTo(tolerant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",", "a,", "a,,b", "a b", "a;b", "a.b.c", "a.", "\"a", "'a'"})
  void refusesAListThatItCouldMisread(String list) {
    assertThatThrownBy(() -> TolerantTables.of(list, null))
        .hasMessageContaining("tables has a bad value");
  }

  @ParameterizedTest
  @CsvSource({
    "flyway_schema_history, true",
    "DATABASECHANGELOGLOCK, true",
    "BATCH_JOB_EXECUTION_PARAMS, true",
    "BATCH_STEP_EXECUTION_SEQ, true",
    "BATCH_JOB_INSTANCE, true",
    "QRTZ_FIRED_TRIGGERS, true",
    "winnow_runs, true",
    "batch_items, false",
    "batch_job, false",
    "winnowed, false"
  })
  void knowsBookkeepingTablesFromOthers(String table, boolean bookkeeping) {
    assertThat(TolerantTables.bookkeeping(table)).isEqualTo(bookkeeping);
  }
}
