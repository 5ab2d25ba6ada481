package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Origin;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.it.servers.Database;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What clients throw when they are given a value, and when they are misused. */
class BindingErrorsTest {
  private static final String TABLE = "CREATE TABLE t (n INT, d DATE)";
  private static final String INSERT = "INSERT INTO t VALUES (?, ?)";

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void valueThatCannotBeConvertedIsTheRowsFault(Database kind) throws Exception {
    try (Session s = new Session(kind, TABLE);
        PreparedStatement insert = s.connection.prepareStatement(INSERT)) {
      List<Session.Action> setters =
          List.of(
              () -> insert.setObject(1, "abc", Types.INTEGER),
              () -> insert.setObject(2, "nope", Types.DATE),
              () -> insert.setObject(1, new Object()));
      for (Session.Action setter : setters) {
        insert.setInt(1, 1);
        insert.setNull(2, Types.DATE);
        DatabaseError error = firstError(setter, insert);
        assertThat(s.dialect.rowError(error))
            .as("%s/%d %s", error.state(), error.code(), error.message())
            .isEqualTo(new RowError(ErrorCode.BAD_VALUE, null, List.of()));
      }
    }
  }

  /** Connector/J accepts most values, and fails when it sends them. */
  private static DatabaseError firstError(Session.Action setter, PreparedStatement insert)
      throws SQLException {
    try {
      setter.run();
    } catch (SQLException | RuntimeException e) {
      return JdbcErrors.of(e, Origin.BINDING);
    }
    insert.addBatch();
    return Session.errorOf(Origin.EXECUTION, insert::executeBatch);
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "HSQLDB"})
  void numberThatDoesNotFitIsOutOfRange(Database kind) throws Exception {
    try (Session s = new Session(kind, TABLE);
        PreparedStatement insert = s.connection.prepareStatement(INSERT)) {
      DatabaseError error =
          Session.errorOf(
              Origin.BINDING, () -> insert.setObject(1, 99_999_999_999L, Types.INTEGER));
      assertThat(s.dialect.rowError(error).code()).isEqualTo(ErrorCode.OUT_OF_RANGE);
    }
  }

  @ParameterizedTest
  @EnumSource
  void misuseIsFatal(Database kind) throws Exception {
    try (Session s = new Session(kind, TABLE)) {
      PreparedStatement insert = s.connection.prepareStatement(INSERT);
      s.assertFatal(Session.errorOf(Origin.BINDING, () -> insert.setInt(0, 1)));
      if (kind != SQLITE) {
        s.assertFatal(Session.errorOf(Origin.EXECUTION, insert::execute));
      }
      if (s.isAnyOf(H2, MARIADB, POSTGRESQL, SQLITE)) {
        s.assertFatal(Session.errorOf(Origin.BINDING, () -> insert.setRef(1, null)));
      }
      insert.close();
      // MariaDB's client notices only on executing.
      s.assertFatal(
          firstError(
              () -> {
                insert.setInt(1, 1);
                insert.execute();
              },
              insert));
    }
  }
}
