package dev.winnow.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest {
  private static String refusal(String url, Properties info) {
    SQLException refusal =
        catchThrowableOfType(SQLException.class, () -> WinnowUrl.parse(url, info));
    assertThat((Throwable) refusal).as(url).hasNoCause().hasMessageNotContaining("hunter2");
    assertThat(refusal.getSQLState()).isEqualTo("WN002");
    return refusal.getMessage();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          stopOnError=5                             | write stopOnErrors.
          stop_on_errors=5                          | write stopOnErrors.
          stopOnErorrs=5                            | write stopOnErrors.
          winnow_onStop=commit                      | write onStop.
          winnow.maxError=1                         | write maxErrors.
          winnow.hunter2=1                          | use one of tolerate,
          stopOnErrors=-1                           | whole number
          stopOnErrors=99999999999999999999         | whole number
          stopOnErrors=5;password=hunter2           | whole number
          stopOnErrors                              | has no value
          stopOnErrors=1&winnow.stopOnErrors=2      | given twice
          stopOnErrors=0&maxErrors=1                | keep one of them
          onStop=hunter2                            | leave, commit, rollback
          maxErrorPercent=5                         | both or neither
          minRowsForPercent=5                       | both or neither
          maxErrorPercent=100.1&minRowsForPercent=1 | from 0 to 100
          rejectFile=                               | is empty
          rejectFile=hunter2%00                     | is no path
          rejectFile=hunter2%                       | %25
          rejectFile=%FF                            | UTF-8
          errorCountField=Row                       | every reject has already
          errorCountField=error_codes               | same field as errorCountField
          hierarchy=                                | a name at character 1
          hierarchy=hunter2(a)-p(b)                 | '->' at character 11
          hierarchy=c(a)->p(b) x                    | a comma
          hierarchy=c(a)->p(b)/*,d(a)->p(b)         | a comma
          hierarchy=c(a)->p(b)--,d(a)->p(b)         | a comma
          hierarchy="c(a)->p(b)                     | closing quote
          hierarchy=c(a,b)->p(a)                    | unequal column lists in link 1
          hierarchy=c(a,a)->p(a,b)                  | repeats a column
          hierarchy=c(a)->p(a),c(a)->p(a)           | repeats an earlier link
          """)
  void namesTheRemedyAndNoPassword(String settings, String remedy) {
    assertThat(refusal("jdbc:winnow:mysql://u:hunter2@h/d?" + settings, null)).contains(remedy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          winnow:h2:mem:hunter2       | winnow: twice
          jdbc:h2:mem:hunter2         | jdbc: twice
          //u:hunter2@h               | names no database driver
          h2:mem:d?stopOnErrors=5     | ;name=value;name=value
          mysql://h/d;stopOnErrors=5  | ?name=value&name=value
          mysql://h/d&stopOnErrors=5  | ?name=value&name=value
          """)
  void refusesAMalformedUrl(String rest, String remedy) {
    assertThat(refusal("jdbc:winnow:" + rest, null)).contains(remedy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mysql://h/d?rejectTable=a%3Bdrop         | letters, digits and underscores
          mysql://h/d?rejectTable=                 | letters, digits and underscores
          mysql://h/d?run=                         | 1 to 100 printable
          mysql://h/d?checkpoint=a%0Ab             | 1 to 100 printable
          mysql://h/d?run=a&errorScope=transaction | remove errorScope=transaction
          mysql://h/d?checkpoint=a&tolerate=none | remove tolerate=none
          h2:mem:;rejectTable=rejects              | without a name
          """)
  void refusesALedgerOptionThatCannotWork(String rest, String remedy) {
    assertThat(refusal("jdbc:winnow:" + rest, null)).contains(remedy);
  }

  @Test
  void refusesBothLimitsEvenFromDifferentSources() {
    Properties info = new Properties();
    info.put("maxErrors", 1);
    assertThat(refusal("jdbc:winnow:h2:mem:;stopOnErrors=5", info)).contains("keep one of them");
  }

  @Test
  void refusesADefaultThatCannotBeRead() {
    Properties defaults = new Properties();
    defaults.put("stopOnErrors", 5);
    assertThat(refusal("jdbc:winnow:h2:mem:", new Properties(defaults))).contains("as a String");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "maxRows",
        "maxReconnects",
        "maxQuerySizeToLog",
        "MAX_MEMORY_ROWS",
        "maxResultBuffer",
        "max_page_count",
        "continueBatchOnError",
        "logServerErrorDetail",
        "ignoreNonTxTables",
        "wal_autocheckpoint",
        "options",
        "host",
        "shutdown",
        "table",
        "dbtable",
        "checkpointLocation"
      })
  void leavesSimilarNamesToTheVendor(String name) throws SQLException {
    assertThat(WinnowUrl.parse("jdbc:winnow:x:y?" + name + "=1", null).vendorUrl())
        .isEqualTo("jdbc:x:y?" + name + "=1");
  }
}
