package dev.winnow.it.versions;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Oracle Database and its JDBC driver, as their manuals describe them. */
final class FakeOracle extends FakeClient {
  FakeOracle(String h2Url) throws SQLException {
    super("Oracle", h2Url + ";MODE=Oracle");
    try (Statement statement = h2.createStatement()) {
      statement.execute(
          """
          CREATE VIEW all_tab_identity_cols (owner, table_name, generation_type) AS
          SELECT table_schema, table_name, identity_generation FROM information_schema.columns
          """);
    }
  }

  @Override
  Object onConnection(Call call) throws SQLException {
    if (call.name().equals("close") && !h2.isClosed()) {
      h2.commit();
    }
    return super.onConnection(call);
  }

  @Override
  PreparedStatement prepare(String sql, Object keys) throws SQLException {
    return keys instanceof String[] names
        ? h2.prepareStatement(sql, names)
        : h2.prepareStatement(sql);
  }

  @Override
  Object execute(Call call, String sql) throws SQLException {
    if (sql.contains("OVERRIDING") || sql.startsWith("RELEASE")) {
      throw failure(926, "42000");
    }
    try {
      return call.proceed();
    } catch (SQLException refused) {
      throw switch (refused.getSQLState()) {
        case "23505" -> failure(1, "23000");
        case "23506" -> failure(2291, "23000");
        case "23513" -> failure(2290, "23000");
        case "23502" -> failure(1400, "23000");
        case "22001" -> failure(12899, "72000");
        case "22018" -> failure(1722, "42000");
        case "90154" -> failure(32795, "99999");
        default -> refused;
      };
    }
  }

  /** Unless columns are named, the key is the row's address. */
  @Override
  ResultSet generatedKeys(Statement statement, Object request) throws SQLException {
    return request instanceof String[]
        ? statement.getGeneratedKeys()
        : select("'AAAR3sAAEAAAACXAAA' AS \"ROWID\"");
  }

  private static SQLException failure(int code, String state) {
    return new SQLException("ORA-%05d".formatted(code), state, code);
  }
}
