package dev.winnow.it.versions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DerbyTest extends IdentityCases {
  DerbyTest() {
    super(Database.HSQLDB);
  }

  /** Derby is no {@link Database}, on all of which every test would run. */
  @BeforeEach
  void useDerby() {
    db.close();
    db = TestDatabase.derby();
  }

  @Test
  void aStopWritesParentsAgainWithTheirKeys() throws SQLException {
    assertStopKeepsTheFirstFamily(BY_DEFAULT);
  }

  @Test
  void aStopCannotWriteAgainAKeyThatIsAlwaysGenerated() throws SQLException {
    assertStopKeepsNothingAndSaysWhy();
  }

  @Test
  void theKeyIsFoundWithoutItsName() throws SQLException {
    createTables(BY_DEFAULT);
    Connection connection = load("maxErrors=0&onStop=commit");
    List<Long> keys;
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO p (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      addAll(insert, row("a"), row("b"));
      insert.executeBatch();
      keys = numbers(insert.getGeneratedKeys());
    }

    batch(connection, "c", row(10, keys.get(0), 1), row(20, keys.get(1), 0));
    stop(connection::commit);

    assertThat(families()).containsExactly("a|10");
  }
}
