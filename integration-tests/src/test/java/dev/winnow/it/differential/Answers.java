package dev.winnow.it.differential;

import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Spells what JDBC gives, so that equal answers have equal texts. */
final class Answers {
  static final String CRASH = "crashes with ";

  private Answers() {}

  static String of(Object answer) throws SQLException {
    if (answer instanceof ResultSet rows) {
      return rows(rows);
    } else if (answer instanceof SQLWarning first) {
      List<String> warnings = new ArrayList<>();
      for (SQLWarning each = first; each != null; each = each.getNextWarning()) {
        warnings.add(each.getSQLState() + "/" + each.getErrorCode() + " " + each.getMessage());
      }
      return warnings.toString();
    } else if (answer instanceof int[] counts) {
      return Arrays.toString(counts);
    }
    return answer instanceof long[] counts ? Arrays.toString(counts) : String.valueOf(answer);
  }

  /** Without the message, which may name the connection or quote the statement as it was sent. */
  static String ofFailure(Exception failure) {
    if (failure instanceof BatchUpdateException batch) {
      // Only its maker can fill a vendor's own subclass with the whole batch's counts.
      return "throws BatchUpdateException %s/%d %s"
          .formatted(
              batch.getSQLState(),
              batch.getErrorCode(),
              Arrays.toString(batch.getLargeUpdateCounts()));
    }
    String thrown = "throws " + failure.getClass().getName();
    if (!(failure instanceof SQLException error)) {
      return failure instanceof RuntimeException ? CRASH + failure : thrown;
    }
    String state = String.valueOf(error.getSQLState());
    return "%s %s/%d%s"
        .formatted(
            thrown,
            state,
            error.getErrorCode(),
            state.startsWith("WN") ? " " + error.getMessage() : "");
  }

  /** All results of {@code execute}. */
  static List<String> results(Statement statement, boolean firstIsRows) throws SQLException {
    List<String> results = new ArrayList<>();
    for (boolean isRows = firstIsRows; results.size() < 10; isRows = statement.getMoreResults()) {
      int count = statement.getUpdateCount();
      if (!isRows && count == -1) {
        break;
      }
      results.add(isRows ? rows(statement.getResultSet()) : "count " + count);
    }
    return results;
  }

  private static String rows(ResultSet result) throws SQLException {
    List<Object> rows = new ArrayList<>();
    while (result.next()) {
      ResultSetMetaData columns = result.getMetaData();
      List<String> row = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        Object value = result.getObject(i);
        String type = value == null ? "" : ":" + value.getClass().getSimpleName();
        row.add(columns.getColumnLabel(i) + "=" + value + type);
      }
      rows.add(row);
    }
    return "rows " + rows;
  }
}
