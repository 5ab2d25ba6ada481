package dev.winnow.it.versions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HsqldbTest extends IdentityCases {
  HsqldbTest() {
    super(Database.HSQLDB);
  }

  @ParameterizedTest
  @ValueSource(strings = {BY_DEFAULT, ALWAYS})
  void aStopWritesParentsAgainWithTheirKeys(String identity) throws SQLException {
    assertStopKeepsTheFirstFamily(identity);
  }

  @Test
  void aViewHidesItsTablesLinksAndSoStaysStrict() throws SQLException {
    createParentAndChild();
    db.execute("CREATE VIEW v AS SELECT * FROM p");
    Connection connection = openUndeclared("");

    batch(connection, "v", row(1, "a"), row(2, "b"));
    connection.commit();
    failure("23505", () -> batch(connection, "v", row(1, "again"), row(3, "c")));
    connection.rollback();

    assertThat(ids("p")).containsExactly(1, 2);
    assertThat(rejects()).isEmpty();
  }
}
