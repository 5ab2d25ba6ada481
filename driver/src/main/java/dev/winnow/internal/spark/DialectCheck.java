package dev.winnow.internal.spark;

import dev.winnow.internal.backend.SqlStates;
import java.lang.reflect.Method;
import java.sql.SQLException;

/**
 * Refuses a Winnow URL for which Spark would use its default dialect in place of the vendor's, as
 * Spark 3 does. Under that dialect a read from MySQL gives the columns' names as data.
 */
public final class DialectCheck {
  private static final String DATA_SOURCE = "org.apache.spark.sql.execution.datasources.jdbc.";

  private DialectCheck() {}

  /** Looks at the stack, since Spark may have missed all that Winnow's jar offers it. */
  public static void beforeConnecting(String url) throws SQLException {
    Class<?> caller =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(
                frames ->
                    frames
                        .filter(frame -> frame.getClassName().startsWith(DATA_SOURCE))
                        .findFirst())
            .map(StackWalker.StackFrame::getDeclaringClass)
            .orElse(null);
    if (caller != null && lacksVendorsDialect(url, caller.getClassLoader())) {
      throw new SQLException(
          "Spark would not use this database's SQL dialect for a URL that starts with jdbc:winnow:, and could read or write wrong data. "
              + "Use the vendor's own URL with an option such as winnow.stopOnErrors=100, and name dev.winnow.WinnowDriver as the driver.",
          SqlStates.CONFIGURATION);
    }
  }

  private static boolean lacksVendorsDialect(String url, ClassLoader spark) throws SQLException {
    try {
      Method get =
          Class.forName("org.apache.spark.sql.jdbc.JdbcDialects", true, spark)
              .getMethod("get", String.class);
      Object none = get.invoke(null, "jdbc:unknown:");
      return get.invoke(null, url).equals(none)
          && !get.invoke(null, DialectUrls.asVendorUrl(url)).equals(none);
    } catch (ReflectiveOperationException failure) {
      throw new SQLException(
          "Winnow cannot tell which SQL dialect this Spark would use. Write through Winnow in foreachPartition.",
          SqlStates.CONFIGURATION,
          failure);
    }
  }
}
