package dev.winnow.it.versions;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL Server as its manuals describe it, behind what mssql-jdbc 12.8 does. The table {@code p} has
 * an identity column {@code id}, beside {@code name}.
 */
final class FakeSqlServer extends FakeClient {
  private static final Pattern SETTING =
      Pattern.compile("SET (XACT_ABORT|IDENTITY_INSERT \\S+) (ON|OFF)");
  private static final Pattern INTO_P = Pattern.compile("(?i)INSERT INTO p (\\(.*?\\))? ?VALUES.*");
  private static final int FAILED_CONVERSION = 245;

  boolean mayAlter = true;
  boolean identityInsert;
  private boolean xactAbort;
  private boolean inTransaction;
  private boolean batched;

  FakeSqlServer(String h2Url) throws SQLException {
    super("Microsoft SQL Server", h2Url + ";MODE=MSSQLServer");
  }

  @Override
  Object onConnection(Call call) throws SQLException {
    boolean toSavepoint = call.arguments() != null && call.arguments()[0] instanceof Savepoint;
    switch (call.name()) {
      case "setSavepoint" -> inTransaction = true;
      case "commit", "setAutoCommit" -> inTransaction = false;
      case "rollback" -> {
        // The client sends IF @@TRANCOUNT > 0 ROLLBACK TRAN, with a savepoint's name or without.
        if (!inTransaction) {
          return null;
        }
        inTransaction = toSavepoint;
      }
      default -> {}
    }
    return super.onConnection(call);
  }

  @Override
  PreparedStatement prepare(String sql, Object keys) throws SQLException {
    if (keys instanceof String[] names && names.length != 1) {
      throw new SQLException("The column array is not valid. Its length must be 1.");
    }
    if (SETTING.matcher(sql).matches()) {
      // It would run inside a procedure, and end with it.
      return h2.prepareStatement("SET @unused = 0");
    }
    return h2.prepareStatement(
        sql.replace("INTO p VALUES", "INTO p (name) VALUES"), Statement.RETURN_GENERATED_KEYS);
  }

  @Override
  Object execute(Call call, String sql) throws SQLException {
    Matcher setting = SETTING.matcher(sql);
    if (setting.matches() && call.arguments() != null) {
      set(setting.group(1), setting.group(2).equals("ON"));
      return instead(call, "SET @unused = 0");
    }
    if (sql.contains("@@")) {
      return instead(
          call,
          sql.replace("@@TRANCOUNT", inTransaction ? "1" : "0")
              .replace("@@OPTIONS & 2", h2.getAutoCommit() ? "0" : "2"));
    }
    inTransaction = !h2.getAutoCommit();
    batched = call.name().endsWith("Batch");
    Matcher insert = INTO_P.matcher(sql);
    if (insert.matches()
        && String.valueOf(insert.group(1)).matches("(?i).*\\bid\\b.*") != identityInsert) {
      throw failure(
          identityInsert ? 545 : 544, "The identity column does not go with IDENTITY_INSERT.");
    }
    try {
      return call.proceed();
    } catch (SQLException refused) {
      throw switch (refused.getSQLState()) {
        case "23505" ->
            failure(2627, "Violation of a key constraint. Cannot insert duplicate key.");
        case "23506" ->
            failure(547, "The INSERT statement conflicted with the FOREIGN KEY constraint.");
        case "23513" -> failure(547, "The INSERT statement conflicted with the CHECK constraint.");
        case "22001" -> failure(8152, "String or binary data would be truncated.");
        case "22018" -> failure(FAILED_CONVERSION, "Conversion failed.");
        default -> refused;
      };
    }
  }

  @Override
  ResultSet generatedKeys(Statement statement, Object request) throws SQLException {
    if (request == null || batched) {
      throw new SQLException("The statement must be executed before any results can be obtained.");
    }
    ResultSet keys = statement.getGeneratedKeys();
    return select(
        "CAST(%s AS NUMERIC(38)) AS GENERATED_KEYS"
            .formatted(keys.next() ? keys.getLong(1) : null));
  }

  private void set(String setting, boolean on) throws SQLException {
    if (setting.equals("XACT_ABORT")) {
      xactAbort = on;
    } else if (mayAlter) {
      identityInsert = on;
    } else {
      throw failure(
          1088, "Cannot find the object because it does not exist or you do not have permissions.");
    }
  }

  private SQLException failure(int code, String message) throws SQLException {
    if (xactAbort || code == FAILED_CONVERSION) {
      h2.rollback();
      inTransaction = false;
    }
    return new SQLException(message, code == 2627 || code == 547 ? "23000" : "S0001", code);
  }
}
