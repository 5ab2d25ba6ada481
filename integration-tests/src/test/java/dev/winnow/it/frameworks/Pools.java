package dev.winnow.it.frameworks;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;

/** Small HikariCP pools. */
final class Pools {
  private Pools() {}

  /** A pool in which each borrower gets the connection that the last one left. */
  static HikariDataSource ofOne(String url) {
    return of(1, url);
  }

  static HikariDataSource of(int size, String url) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(size);
    return new HikariDataSource(config);
  }

  /**
   * A pool that tells the driver of each borrowing. HikariCP reads the setting as a pool starts.
   */
  static HikariDataSource ofOneWithRequestBoundaries(String url) {
    System.setProperty("com.zaxxer.hikari.enableRequestBoundaries", "true");
    try {
      return ofOne(url);
    } finally {
      System.clearProperty("com.zaxxer.hikari.enableRequestBoundaries");
    }
  }
}
