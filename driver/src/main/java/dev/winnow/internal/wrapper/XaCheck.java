package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.jdbc.TransactionControl;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Tells a connection in an XA transaction, whose commit Winnow would never see. JDBC has it refuse
 * savepoints and auto-commit.
 */
final class XaCheck {
  private static final String ABORTED = "25P02";

  private XaCheck() {}

  static void refuse(Connection vendor, TransactionControl control) throws SQLException {
    boolean autoCommit = vendor.getAutoCommit();
    if (autoCommit && control.inTransaction()) {
      // Begun by text, and so the application's own.
      return;
    }
    try {
      if (autoCommit) {
        vendor.setAutoCommit(true);
      } else {
        vendor.setSavepoint();
      }
    } catch (SQLException refused) {
      if (ABORTED.equals(refused.getSQLState()) || vendor.isClosed()) {
        throw refused;
      }
      throw new SQLException(
          "Winnow cannot control this connection's transaction, so it wrote nothing. It cannot take part in an XA transaction: use the data source without Winnow there.",
          SqlStates.REFUSED,
          refused);
    }
  }
}
