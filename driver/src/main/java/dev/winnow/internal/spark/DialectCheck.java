package dev.winnow.internal.spark;

import dev.winnow.WinnowDriver;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.options.WinnowUrl;
import java.lang.reflect.Method;
import java.sql.Driver;
import java.sql.SQLException;

/**
 * Refuses a Winnow URL for which Spark would use its default dialect in place of the vendor's, as
 * Spark 3 does. Under that dialect a read from MySQL gives the columns' names as data.
 */
public final class DialectCheck {
  private DialectCheck() {}

  /**
   * Answers for a {@code JdbcConnectionProvider}, which Spark asks before each connection.
   *
   * @param options a Scala map
   * @return false, which leaves the connecting to Spark
   */
  public static boolean canHandle(Driver driver, Object options)
      throws SQLException, ReflectiveOperationException {
    // By name, since a cluster may load the jar more than once.
    if (!driver.getClass().getName().equals(WinnowDriver.class.getName())) {
      return false;
    }
    String url =
        (String)
            Class.forName("scala.Function1")
                .getMethod("apply", Object.class)
                .invoke(options, "url");
    if (WinnowUrl.accepts(url) && !hasDialect(url) && hasDialect(DialectUrls.asVendorUrl(url))) {
      throw new SQLException(
          "Spark would not use this database's SQL dialect for a Winnow URL, and could read or write wrong data. "
              + "Winnow's dialects need Spark 4 or later, its jar given at start-up, and MySQL, MariaDB, PostgreSQL, H2, Oracle or SQL Server. "
              + "Otherwise read through the vendor's URL, and write through Winnow in foreachPartition.",
          SqlStates.CONFIGURATION);
    }
    return false;
  }

  private static boolean hasDialect(String url) throws ReflectiveOperationException {
    Method get =
        Class.forName("org.apache.spark.sql.jdbc.JdbcDialects").getMethod("get", String.class);
    return !get.invoke(null, url).equals(get.invoke(null, "jdbc:unknown:"));
  }
}
