package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.hibernate.jdbc.WorkExecutor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Winnow does for an ORM's sake reaches its statements, and no others. */
@ParameterizedClass
@MethodSource("setups")
class OrmAnswersTest extends Cases {
  private static final String BY_ID = "update t set a=?,b=? where id=?";

  private final boolean proxied;

  OrmAnswersTest(Setup setup) {
    super(setup);
    this.proxied = setup.proxied();
  }

  static List<Setup> setups() {
    return List.of(
        new Setup(Database.POSTGRESQL),
        new Setup(Database.MYSQL),
        Setup.proxied(Database.POSTGRESQL, ""),
        Setup.proxied(Database.MYSQL, ""),
        Setup.proxied(Database.MYSQL, "useServerPrepStmts=true"));
  }

  @BeforeEach
  void createTable() {
    create("t (id INT PRIMARY KEY, a INT CHECK (a > 0), b INT)");
  }

  @Test
  void anInsertThatMayPassOverItsRowCountsASkippedOneAsNone() throws SQLException {
    String upsert =
        on(Database.MYSQL) ? " ON DUPLICATE KEY UPDATE b = b" : " ON CONFLICT DO NOTHING";
    Connection connection = open("");

    assertThat(ownUpdate(connection, "INSERT INTO t VALUES (?, -1, 0)" + upsert, 1)).isZero();
    assertThat(ownUpdate(connection, "INSERT INTO t VALUES (?, -1, 0)", 2)).isZero();
    assertThat(ownUpdate(connection, "INSERT INTO t VALUES (3, 1, 0), (?, -1, 0), (5, 1, 0)", 4))
        .isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BY_ID,
        "/* update for T */ " + BY_ID,
        "update t set a=?,b=abs(?) where id=? and b=0"
      })
  void theUpdateOfASkippedEntityIsRefused(String sql) throws SQLException {
    Connection connection = skippingRow2("");

    assertThat(update(connection, sql, 2, 0, 1)).as("a stored row").isOne();
    assertThat(update(connection, sql, 2, 0, 9)).as("a row that was never sent").isZero();
    assertThat((Throwable) failure("WN003", () -> update(connection, sql, 1, 1, 2)))
        .hasMessageContaining("a row for t (id=2), row 2 of this load");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET a=?,b=? WHERE id=?",
        "update t set a = ?, b = ? where id = ?",
        "update t set a=?, b=? where id=?",
        "update t set a=?+? where id=?",
        "update t set a=?,b=? where id=? or id=9",
        "update t set a=?,b=? where id=?+7"
      })
  void anyOtherUpdateGetsItsTrueCount(String sql) throws SQLException {
    Connection connection = skippingRow2("");

    assertThat(update(connection, sql, 1, 1, 2)).isZero();
    connection.commit();

    assertThat(ids("t")).containsExactly(1);
  }

  /** The wire does not show who calls a JDBC driver. */
  @Test
  void aProgramsOwnUpdateInHibernatesFormGetsItsTrueCount() throws SQLException {
    assumeFalse(proxied);
    Connection connection = skippingRow2("");

    assertThat(ownUpdate(connection, BY_ID, 1, 1, 2)).isZero();
    run(connection, "update t set a=1,b=1 where id=2");
    connection.commit();

    assertThat(ids("t")).containsExactly(1);
  }

  @Test
  void dependentWritesLiftsTheRefusal() throws SQLException {
    assertThat(update(skippingRow2("dependentWrites=allow"), BY_ID, 1, 1, 2)).isZero();
  }

  /** Hibernate sends a UUID to MySQL as bytes. */
  @Test
  void aKeyMayHaveSeveralColumnsAndOtherTypes() throws SQLException {
    Object id =
        on(Database.MYSQL)
            ? "sixteen bytes: '".getBytes(StandardCharsets.UTF_8)
            : UUID.randomUUID();
    create(
        "u (code VARCHAR(9), id %s, a INT CHECK (a > 0), b INT, PRIMARY KEY (id, code))"
            .formatted(on(Database.MYSQL) ? "BINARY(16)" : "UUID"));
    Connection connection = open("");
    batch(connection, "u", row("good", id, 1, 0), row("it's bad", id, -1, 0));
    String sql = "update u set a=?,b=? where code=? and id=?";

    assertThat(update(connection, sql, 2, 2, "good", id)).isOne();
    failure("WN003", () -> update(connection, sql, 2, 2, "it's bad", id));
  }

  private Connection skippingRow2(String options) throws SQLException {
    Connection connection = open(options);
    batch(connection, "t", row(1, 1, 0), row(2, -1, 0));
    return connection;
  }

  /** Sends it from within Hibernate. */
  private static int update(Connection connection, String sql, Object... values)
      throws SQLException {
    return new WorkExecutor<Integer>()
        .executeReturningWork(same -> ownUpdate(same, sql, values), connection);
  }

  private static int ownUpdate(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      return statement.executeUpdate();
    }
  }
}
