package dev.winnow.internal.answer;

import dev.winnow.internal.jdbc.ReturnedValue;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read-only result set over rows that are in memory. */
public final class ReturnedResultSet implements InvocationHandler {
  private final ReturnedTable table;
  private final Statement statement;
  // From 1, as JDBC counts; 0 is before the first row.
  private int row;
  private boolean wasNull;
  private boolean closed;

  private ReturnedResultSet(ReturnedTable table, Statement statement) {
    this.table = table;
    this.statement = statement;
  }

  public static ResultSet of(ReturnedTable table, Statement statement) {
    return (ResultSet)
        Proxy.newProxyInstance(
            ReturnedResultSet.class.getClassLoader(),
            new Class<?>[] {ResultSet.class},
            new ReturnedResultSet(table, statement));
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public @Nullable Object invoke(Object self, Method method, Object[] arguments)
      throws SQLException {
    return switch (method.getName()) {
      case "close" -> {
        closed = true;
        yield null;
      }
      case "isClosed" -> closed || statement.isClosed();
      case "hashCode" -> System.identityHashCode(self);
      case "equals" -> self == arguments[0];
      case "toString" -> table.rows().size() + " returned rows";
      case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(self);
      case "unwrap" -> {
        if (!((Class<?>) arguments[0]).isInstance(self)) {
          throw new SQLException(
              "Returned rows are Winnow's own, and wrap no vendor's result set.");
        }
        yield self;
      }
      default -> whileOpen(method, arguments);
    };
  }

  private @Nullable Object whileOpen(Method method, Object[] arguments) throws SQLException {
    if (closed) {
      return whenClosed(method, arguments);
    }
    int size = table.rows().size();
    return switch (method.getName()) {
      case "next" -> moveTo(row + 1);
      case "previous" -> moveTo(row - 1);
      case "first" -> moveTo(1);
      case "last" -> moveTo(size);
      case "beforeFirst" -> moveTo(0);
      case "afterLast" -> moveTo(size + 1);
      case "relative" -> moveTo(row + (Integer) arguments[0]);
      case "absolute" ->
          moveTo((Integer) arguments[0] + ((Integer) arguments[0] < 0 ? size + 1 : 0));
      case "isBeforeFirst" -> size > 0 && row == 0;
      case "isAfterLast" -> size > 0 && row > size;
      case "isFirst" -> size > 0 && row == 1;
      case "isLast" -> size > 0 && row == size;
      case "getRow" -> row > size ? 0 : row;
      case "wasNull" -> wasNull;
      case "findColumn" -> column(arguments[0]);
      case "getMetaData" -> table.shape().metadata();
      case "getStatement" -> statement;
      case "getType" -> ResultSet.TYPE_SCROLL_INSENSITIVE;
      case "getConcurrency" -> ResultSet.CONCUR_READ_ONLY;
      case "getHoldability" -> ResultSet.HOLD_CURSORS_OVER_COMMIT;
      case "getFetchDirection" -> ResultSet.FETCH_FORWARD;
      case "getFetchSize" -> 0;
      case "rowInserted", "rowUpdated", "rowDeleted" -> false;
      case "getWarnings", "clearWarnings", "setFetchSize", "setFetchDirection" -> null;
      default -> value(method, arguments);
    };
  }

  /** Each client has its own answers then, so a closed result set of the vendor's gives them. */
  private @Nullable Object whenClosed(Method method, Object[] arguments) throws SQLException {
    ResultSet vendors = statement.getConnection().getMetaData().getTableTypes();
    vendors.close();
    try {
      return method.invoke(vendors, arguments);
    } catch (ReflectiveOperationException thrown) {
      throw thrown.getCause() instanceof SQLException failure
          ? failure
          : new SQLException("The result set is closed.", "24000");
    }
  }

  private boolean moveTo(int target) {
    row = Math.max(0, Math.min(target, table.rows().size() + 1));
    return row >= 1 && row <= table.rows().size();
  }

  private @Nullable Object value(Method getter, Object[] arguments) throws SQLException {
    if (!getter.getName().startsWith("get") || getter.getParameterCount() == 0) {
      throw new SQLFeatureNotSupportedException(
          getter.getName() + " on the rows that an insert returned");
    }
    if (!moveTo(row)) {
      throw new SQLException("The result set is not on a row.", "24000");
    }
    int column = column(arguments[0]) - 1;
    ReturnedValue value = table.rows().get(row - 1).get(column);
    wasNull = value.value() == null;
    Object second = arguments.length > 1 ? arguments[1] : null;
    Class<?> type = second instanceof Class<?> asked ? asked : getter.getReturnType();
    boolean zoned = table.shape().zoned().get(column);
    return Conversions.of(
        value, type, zoned, second instanceof Calendar calendar && !zoned ? calendar : null);
  }

  private int column(Object indexOrLabel) throws SQLException {
    List<String> labels = table.shape().labels();
    if (indexOrLabel instanceof String label) {
      for (int i = 0; i < labels.size(); i++) {
        if (table.shape().identityOnly() || labels.get(i).equalsIgnoreCase(label)) {
          return i + 1;
        }
      }
    } else if (indexOrLabel instanceof Integer index && index >= 1 && index <= labels.size()) {
      return index;
    }
    throw new SQLException("The returned rows have no column " + indexOrLabel + ".", "42S22");
  }
}
