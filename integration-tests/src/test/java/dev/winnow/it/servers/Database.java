package dev.winnow.it.servers;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;

/** The databases that the tests run on. */
public enum Database {
  H2,
  MYSQL,
  MARIADB,
  POSTGRESQL,
  SQLITE,
  HSQLDB;

  /**
   * Creates an empty database, starting its server first if this is the JVM's first use of it.
   *
   * <p>If the server is not installed, the calling test is skipped, or fails under {@code
   * -Dwinnow.requireServers=true}. It is also skipped if {@code -Dwinnow.databases=H2,SQLITE} names
   * only others.
   */
  public TestDatabase create() {
    String chosen = System.getProperty("winnow.databases", name());
    assumeTrue(
        Arrays.stream(chosen.split(",")).map(Database::valueOf).anyMatch(this::equals),
        "only on " + chosen);
    return switch (this) {
      case H2 -> EmbeddedDatabases.h2();
      case SQLITE -> EmbeddedDatabases.sqlite();
      case HSQLDB -> EmbeddedDatabases.hsqldb();
      case MYSQL, MARIADB, POSTGRESQL -> Servers.running(this).createDatabase();
    };
  }

  /** Whether the vendor's driver on the class path is older than this. */
  public boolean driverBefore(int major, int minor) {
    try {
      Driver driver =
          DriverManager.getDriver("jdbc:" + name().toLowerCase(Locale.ROOT) + "://127.0.0.1/");
      return Arrays.compare(
              new int[] {driver.getMajorVersion(), driver.getMinorVersion()},
              new int[] {major, minor})
          < 0;
    } catch (SQLException e) {
      throw new IllegalStateException("There is no driver for " + this, e);
    }
  }
}
