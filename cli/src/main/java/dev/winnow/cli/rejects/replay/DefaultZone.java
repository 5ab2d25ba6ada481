package dev.winnow.cli.rejects.replay;

import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.vendor.h2.H2Dialect;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.TimeZone;

/**
 * Makes a zone this process's default for a while. Clients convert times by the default zone in
 * ways that their URL's settings decide, so only the load's own zone gives the load's own values.
 */
final class DefaultZone implements AutoCloseable {
  private final TimeZone before = TimeZone.getDefault();
  private final ZoneId zone;

  DefaultZone(ZoneId zone) {
    this.zone = zone;
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
  }

  /** H2 reads the default only once, and has done so by now. */
  void applyTo(Connection connection, Dialect dialect) throws SQLException {
    if (dialect instanceof H2Dialect && !zone.equals(before.toZoneId())) {
      try (PreparedStatement set = connection.prepareStatement("SET TIME ZONE ?")) {
        set.setString(1, zone.getId());
        set.execute();
      }
    }
  }

  @Override
  public void close() {
    TimeZone.setDefault(before);
  }
}
