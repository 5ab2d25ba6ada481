package dev.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class WinnowDriverTest {
  private final WinnowDriver driver = new WinnowDriver();

  @Test
  void theServiceFileRegistersIt() throws SQLException {
    assertThat(ServiceLoader.load(Driver.class)).hasAtLeastOneElementOfType(WinnowDriver.class);
    assertThat(DriverManager.getDriver("jdbc:winnow:h2:mem:")).isInstanceOf(WinnowDriver.class);
  }

  @Test
  void itLeavesOtherUrlsToOtherDrivers() throws SQLException {
    assertThat(driver.connect("jdbc:h2:mem:", new Properties())).isNull();
    assertThat(driver.acceptsURL(null)).isFalse();
  }

  @Test
  void aMissingVendorDriverIsNamedWithoutThePassword() {
    SQLException failure =
        catchThrowableOfType(
            SQLException.class,
            () -> driver.connect("jdbc:winnow:mysql://127.0.0.1/claims?password=hunter2", null));

    assertThat(failure.getSQLState()).isEqualTo("WN002");
    assertThat(failure.getMessage())
        .contains("com.mysql:mysql-connector-j", "class path")
        .doesNotContain("hunter2");
  }

  @Test
  void aVendorsMessageLosesThePassword() {
    SQLException failure =
        catchThrowableOfType(
            SQLException.class,
            () -> driver.connect("jdbc:winnow:h2:relative;PASSWORD=hunter2", null));
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));

    assertThat(failure.getErrorCode()).isEqualTo(90011);
    assertThat(trace.toString()).contains("PASSWORD=***").doesNotContain("hunter2");
  }

  @Test
  void aWrongOptionFailsBeforeAnythingIsOpened() {
    assertThatThrownBy(() -> driver.connect("jdbc:winnow:h2:mem:;stopOnError=5", null))
        .hasMessageContaining("stopOnErrors");
  }

  @Test
  void itListsItsOptionsWithTheirValues() throws SQLException {
    assertThat(driver.getPropertyInfo("jdbc:winnow:h2:mem:;stopOnErrors=5", null))
        .extracting(option -> option.name + "=" + option.value)
        .contains("stopOnErrors=5", "onStop=leave");
  }

  @Test
  void aClosedConnectionTakesNoRowsButStillReports() throws SQLException {
    WinnowConnection connection =
        driver.connect("jdbc:winnow:h2:mem:;tolerate=all", null).unwrap(WinnowConnection.class);
    Statement statement = connection.createStatement();
    statement.execute("CREATE TABLE t (id INT)");
    statement.execute("INSERT INTO t VALUES (1)");

    connection.close();
    connection.close();

    assertThatThrownBy(() -> statement.execute("INSERT INTO t VALUES (2)"))
        .isInstanceOf(SQLException.class);
    assertThat(connection.report().written()).isEqualTo(1);
  }
}
