package dev.winnow.it.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.options.WritePath;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.WritePaths;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The tests that compare write paths prove nothing unless forcing one takes effect. */
@ParameterizedClass
@MethodSource("fronts")
class ForcedWritePathTest extends Cases {
  ForcedWritePathTest(Setup setup) {
    super(setup);
  }

  static List<Setup> fronts() {
    return List.of(new Setup(Database.POSTGRESQL), Setup.proxied(Database.POSTGRESQL, ""));
  }

  @ParameterizedTest
  @CsvSource({"ROW_BY_ROW, 8", "MERGED, 1"})
  void theForcedPathDecidesHowManyStatementsWriteTheRows(WritePath path, String statements)
      throws SQLException {
    db.execute("CREATE TABLE t (id INT)");
    try (Connection connection = open(WritePaths.forcing(path, ""));
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO t VALUES (1)" + ", (1)".repeat(7))) {
      insert.execute();
      connection.commit();
    }

    // cmin numbers the statements of a transaction.
    assertThat(db.rows("SELECT count(DISTINCT cmin::text) FROM t")).containsExactly(statements);
  }
}
