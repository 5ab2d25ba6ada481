package dev.winnow.it.versions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OracleTest extends IdentityCases {
  private FakeOracle oracle;

  OracleTest() {
    super(Database.H2);
  }

  @BeforeEach
  void start() throws SQLException {
    oracle = new FakeOracle(db.url());
  }

  @AfterEach
  void end() throws SQLException {
    if (oracle != null) {
      oracle.close();
    }
  }

  @Override
  String url(String options) {
    return oracle.winnowUrl(options);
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
  void aRowsAddressIsNotTakenForItsKey() throws SQLException {
    createTables(BY_DEFAULT);
    Connection connection = load("maxErrors=0");
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO p (name) VALUES ('a')", Statement.RETURN_GENERATED_KEYS)) {
      insert.executeUpdate();
    }

    assertThat(failure("WN003", () -> insert(connection, "c", 10, 1, 1)).getMessage())
        .contains("cannot learn the value of P(ID)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEmptyTextIsNull(boolean onFake) throws SQLException {
    create("codes (code VARCHAR(5))", "items (id INT, code VARCHAR(5), name VARCHAR(5) NOT NULL)");
    String options = "stopOnErrors=0&hierarchy=items(code)->codes(code)";
    Connection connection = onFake ? load(options) : open(options);

    batch(connection, "codes", row("a"), row(""), row(""));
    batch(
        connection, "items", row(1, "a", "x"), row(2, "", "x"), row(3, "b", "x"), row(4, "a", ""));
    run(connection, "INSERT INTO items VALUES (5, '', 'x')");
    connection.commit();

    assertThat(db.rows("SELECT id, code FROM items ORDER BY id"))
        .containsExactly("1|a", "2|null", "5|null");
    assertThat(faults()).containsExactlyInAnyOrder("MISSING_PARENT code", "NULL_VALUE name");
  }
}
