package dev.winnow.it.proxy.clients;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A vendor's JDBC driver, which sends each insert's rows as one batch.
 *
 * @param driver its name in a URL
 * @param optionsByWay the vendor's options that make each way
 */
record JdbcClient(
    TestDatabase plain, TestDatabase proxied, String driver, Map<String, String> optionsByWay)
    implements Client {
  String[] ways() {
    return optionsByWay.keySet().stream().sorted().toArray(String[]::new);
  }

  @Override
  public Map<String, List<String>> play(List<Scenario> sessions) throws SQLException {
    Map<String, List<String>> printed = new HashMap<>();
    for (Scenario session : sessions) {
      TestDatabase db =
          List.of(session.database(), session.schema()).contains(plain.name()) ? plain : proxied;
      List<String> lines = new ArrayList<>();
      printed.put(session.name(), lines);
      try (Connection connection = DriverManager.getConnection(url(db, session))) {
        connection.setNetworkTimeout(Runnable::run, 60_000);
        connection.setAutoCommit(session.autoCommit());
        for (Step step : session.steps()) {
          take(step, connection, lines);
        }
      } catch (SQLException e) {
        // MariaDB's driver puts the connection's number in its messages.
        lines.add(
            "error " + e.getSQLState() + " " + e.getMessage().replaceAll("\\(conn=\\d+\\)", ""));
      }
    }
    return printed;
  }

  private String url(TestDatabase db, Scenario session) {
    return db.urlAt(session.port(), optionsByWay.get(session.way()))
        .replaceFirst("^jdbc:\\w+", "jdbc:" + driver)
        .replace(
            "sslMode=disable", driver.equals("mysql") ? "sslMode=DISABLED" : "sslMode=disable");
  }

  private void take(Step step, Connection connection, List<String> lines) throws SQLException {
    switch (step.action()) {
      case "insert" -> insert(step, connection, lines);
      case "commit" -> connection.commit();
      case "rollback" -> connection.rollback();
      case "begin" -> connection.setAutoCommit(false);
      default -> {
        try (Statement statement = connection.createStatement()) {
          if (statement.execute(step.sql())) {
            print(statement.getResultSet(), lines);
          }
        }
      }
    }
  }

  private void insert(Step step, Connection connection, List<String> lines) throws SQLException {
    // On PostgreSQL, asking for keys adds RETURNING, which turns rewriting off.
    boolean keys = plain.kind() != Database.POSTGRESQL && !step.columns().contains("id");
    try (PreparedStatement insert =
        connection.prepareStatement(
            Cases.insertInto(step.target(), step.columns().size()),
            keys ? Statement.RETURN_GENERATED_KEYS : Statement.NO_GENERATED_KEYS)) {
      for (List<Object> row : step.rows()) {
        for (int i = 0; i < row.size(); i++) {
          insert.setObject(
              i + 1, row.get(i) == null ? null : typed(step.columns().get(i), row.get(i)));
        }
        insert.addBatch();
      }
      int[] counts = insert.executeBatch();
      lines.add(
          "written "
              + (IntStream.of(counts).allMatch(count -> count >= 0)
                  ? IntStream.of(counts).sum()
                  : Arrays.toString(counts)));
      if (keys) {
        print(insert.getGeneratedKeys(), lines);
      }
    }
  }

  private Object typed(String column, Object value) {
    return switch (column) {
      case "content" -> HexFormat.of().parseHex((String) value);
      case "amount" -> new BigDecimal((String) value);
      case "day" -> LocalDate.parse((String) value);
      // Connector/J takes MariaDB for MySQL 5.5, and would drop the fraction of a second.
      case "moment" ->
          driver.equals("mysql") && plain.kind() == Database.MARIADB
              ? value
              : Timestamp.valueOf((String) value);
      default -> value;
    };
  }

  private static void print(ResultSet result, List<String> lines) throws SQLException {
    while (result.next()) {
      Object[] row = new Object[result.getMetaData().getColumnCount()];
      for (int i = 0; i < row.length; i++) {
        row[i] = result.getObject(i + 1);
      }
      lines.add(Arrays.deepToString(row));
    }
  }
}
