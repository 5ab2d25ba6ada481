package dev.winnow.internal.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Detail;
import dev.winnow.internal.backend.DatabaseError.Origin;
import dev.winnow.internal.vendor.standard.OracleDialect;
import dev.winnow.internal.vendor.standard.SqlServerDialect;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Oracle and SQL Server, against the wording of their documented messages. */
class UntriedDialectsTest {
  private static DatabaseError error(int code, String message) {
    return new DatabaseError(Origin.EXECUTION, "23000", code, message, Detail.NONE, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          1 | ORA-00001: unique constraint (APP.CLAIMS_PK) violated | DUPLICATE_KEY | CLAIMS_PK |
          2291 | ORA-02291: integrity constraint (APP.FK) violated - parent key not found | MISSING_PARENT | FK |
          2290 | ORA-02290: check constraint (APP.CK) violated | CHECK_FAILED | CK |
          1400 | ORA-01400: cannot insert NULL into ("APP"."T"."C") | NULL_VALUE | | C
          12899 | ORA-12899: value too large for column "APP"."T"."C" (actual: 2, maximum: 1) | TOO_LONG | | C
          1722 | ORA-01722: invalid number | BAD_VALUE | |
          20001 | ORA-20001: refused (A.B) | TRIGGER_REFUSED | |
          """)
  void oracleRowErrors(
      int code, String message, ErrorCode expected, String constraint, String column) {
    assertThat(new OracleDialect().rowError(error(code, message)))
        .isEqualTo(RowError.of(expected, constraint, column));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          2627 | Violation of PRIMARY KEY constraint 'pk'. Cannot insert duplicate key in object 'dbo.t'. The duplicate key value is ('x'). | DUPLICATE_KEY | pk |
          2601 | Cannot insert duplicate key row in object 'dbo.t' with unique index 'ix'. The duplicate key value is ('x'). | DUPLICATE_KEY | ix |
          547 | The INSERT statement conflicted with the FOREIGN KEY constraint "CHECK". The conflict occurred in database "d", table "dbo.p", column 'id'. | MISSING_PARENT | CHECK |
          547 | The INSERT statement conflicted with the CHECK constraint "ck". The conflict occurred in database "d", table "dbo.t", column 'n'. | CHECK_FAILED | ck | n
          515 | Cannot insert the value NULL into column 'c', table 'd.dbo.t'; column does not allow nulls. INSERT fails. | NULL_VALUE | | c
          2628 | String or binary data would be truncated in table 'd.dbo.t', column 'c'. Truncated value: 'a', column 'z'. | TOO_LONG | | c
          """)
  void sqlServerRowErrors(
      int code, String message, ErrorCode expected, String constraint, String column) {
    assertThat(new SqlServerDialect().rowError(error(code, message)))
        .isEqualTo(RowError.of(expected, constraint, column));
  }

  @Test
  void oracleDeadlockIsFatalButLeavesTheTransaction() {
    DatabaseError deadlock = error(60, "ORA-00060: deadlock detected while waiting for resource");
    assertThat(new OracleDialect().rowError(deadlock)).isNull();
    assertThat(new OracleDialect().endsTransaction(deadlock)).isFalse();
  }

  @Test
  void oracleCommitsForDefinitionsButNotForSessionSettings() {
    assertThat(new OracleDialect().commitsImplicitly(List.of("ALTER", "TABLE"))).isTrue();
    assertThat(new OracleDialect().commitsImplicitly(List.of("ALTER", "SESSION"))).isFalse();
  }

  @Test
  void sqlServerConversionAndReferenceErrorsAreFatal() {
    Dialect dialect = new SqlServerDialect();
    DatabaseError conversion =
        error(245, "Conversion failed when converting the varchar value 'x' to data type int.");
    assertThat(dialect.rowError(conversion)).isNull();
    assertThat(dialect.endsTransaction(conversion)).isTrue();
    assertThat(
            dialect.rowError(
                error(
                    547,
                    "The DELETE statement conflicted with the REFERENCE constraint \"CHECK\".")))
        .isNull();
  }
}
