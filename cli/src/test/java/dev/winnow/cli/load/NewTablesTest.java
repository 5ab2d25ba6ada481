package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code --create} and {@code winnow schema} make of values. */
class NewTablesTest extends LoadCases {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1;2;3;4;x | BIGINT",
        "1;2;x | VARCHAR",
        "10115;20095;01067 | VARCHAR",
        "+4930123456;+4940123456 | VARCHAR",
        "1234567890123456789012;2 | VARCHAR",
        "1;2;3;4;0.125 | DECIMAL(18, 3)",
        "1.234,5;2,25 | DECIMAL(18, 2)",
        "0.123456789;1e3 | DOUBLE PRECISION",
        "2024-01-31;31/01/2024 | DATE",
        "2024-01-31;2024-01-31 10:00 | TIMESTAMP(6)",
        "2024-01-31T10:00:00+02:00 | TIMESTAMP(6) WITH TIME ZONE",
        "10:00;23:59:59 | TIME(6)",
        "true;No | BOOLEAN",
        "F;M | VARCHAR",
        "0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;0;4fd49957-f551-4ad3-9ba0-c84443b458de;4fd49957-f551-4ad3-9ba0-c84443b458df | VARCHAR",
        "4fd49957-f551-4ad3-9ba0-c84443b458de | UUID"
      })
  void aColumnGetsTheTypeOfItsValues(String values, String type) throws Exception {
    assertThat(
            run("schema", file("t.csv", "kind|A value\n" + ("k|" + values).replace(";", "\nk|"))))
        .as(err)
        .isZero();
    assertThat(out.lines().map(String::strip)).contains("\"A_VALUE\" " + type);
  }

  @Test
  void theSchemaSuggestsKeysAndLinksAndRunsAsAScript() throws Exception {
    String lines = file("lines.csv", "Line no,Order ID,qty\n1,1,2\n2,2,1\n3,9,1\n");
    String orders = file("orders.csv", "id,select\n1,a\n2,b\n");
    run("schema", lines, orders);
    assertThat(out)
        .containsSubsequence(
            "TABLE \"ORDERS\"",
            "-- , PRIMARY KEY (\"ID\")",
            "TABLE \"LINES\"",
            "-- , FOREIGN KEY (\"ORDER_ID\") REFERENCES \"ORDERS\" (\"ID\")")
        .doesNotContain("KEY (\"QTY\")");

    loaded(
        "--init",
        Files.writeString(folder.resolve("schema.sql"), out.replace("-- ,", ",")).toString(),
        lines,
        orders);

    assertThat(rejects()).containsExactly("LINES 3:4 MISSING_PARENT");
    assertThat(rows("SELECT line_no FROM lines")).containsExactly("1", "2");
  }

  @Test
  void aDryRunAndAFailureLeaveNoTable() throws Exception {
    String tables = "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME = 'T'";
    String doubtful = file("t.csv", "id;price\n1;1,234\n");
    assertThat(load("--create", doubtful)).isOne();
    loaded("--create", "--dry-run", "--decimal-comma", doubtful);
    assertThat(rows(tables)).isEmpty();

    loaded("--create", "--decimal-comma", doubtful);
    assertThat(rows("SELECT price FROM t")).containsExactly("1.234");
  }
}
