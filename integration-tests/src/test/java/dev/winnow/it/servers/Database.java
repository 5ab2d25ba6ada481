package dev.winnow.it.servers;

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
   * -Dwinnow.requireServers=true}.
   */
  public TestDatabase create() {
    return switch (this) {
      case H2 -> EmbeddedDatabases.h2();
      case SQLITE -> EmbeddedDatabases.sqlite();
      case HSQLDB -> EmbeddedDatabases.hsqldb();
      case MYSQL, MARIADB, POSTGRESQL -> Servers.running(this).createDatabase();
    };
  }
}
