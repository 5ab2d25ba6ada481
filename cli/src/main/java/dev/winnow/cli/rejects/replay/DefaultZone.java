package dev.winnow.cli.rejects.replay;

import dev.winnow.internal.dialect.Dialect;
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

  /** An embedded database may read the default only once, and have done so by now. */
  void applyTo(Connection connection, Dialect dialect) throws SQLException {
    String sql = dialect.setZoneStatement();
    if (sql != null && !zone.equals(before.toZoneId())) {
      try (PreparedStatement set = connection.prepareStatement(sql)) {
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
