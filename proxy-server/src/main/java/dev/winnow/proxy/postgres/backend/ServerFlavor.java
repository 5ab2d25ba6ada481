package dev.winnow.proxy.postgres.backend;

import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.vendor.h2.H2Dialect;
import dev.winnow.internal.vendor.postgres.PostgresDialect;
import java.util.regex.Pattern;

/** The servers that speak this protocol. */
public enum ServerFlavor {
  POSTGRESQL,

  /**
   * The demo's. An error neither aborts its transaction nor makes it skip to a Sync, so it is sent
   * one message at a time.
   */
  H2;

  private static final Pattern OF_DRIVERS =
      Pattern.compile("SET (?:extra_float_digits = \\d|application_name = '[^']*')");

  static ServerFlavor of(ServerParameters parameters) {
    return "8.2.23".equals(parameters.value("server_version")) ? H2 : POSTGRESQL;
  }

  /** Whether this sets something harmless that the server lacks, as pgjdbc does on connecting. */
  public boolean lacksSetting(String sql) {
    return this == H2 && OF_DRIVERS.matcher(sql).matches();
  }

  public Dialect dialect() {
    return this == H2 ? new H2Dialect() : new PostgresDialect();
  }
}
