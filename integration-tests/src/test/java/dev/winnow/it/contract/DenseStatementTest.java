package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class DenseStatementTest {
  @Test
  void aStatementThatTheHeapCannotHoldIsRefused() throws SQLException {
    String dense = "a;".repeat((int) (Runtime.getRuntime().maxMemory() / 500));
    try (Connection connection = DriverManager.getConnection("jdbc:winnow:h2:mem:");
        Statement statement = connection.createStatement()) {
      assertThatThrownBy(() -> statement.execute(dense))
          .hasFieldOrPropertyWithValue("SQLState", "WN006")
          .hasMessageContaining("-Xmx");
      assertThat(statement.execute("SELECT 1")).isTrue();
    }
  }
}
