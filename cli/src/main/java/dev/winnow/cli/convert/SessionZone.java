package dev.winnow.cli.convert;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a time for a column with a zone is one instant, and the file's.
 *
 * @param zone the session's; null if Java does not know it
 * @param takesOffsets false if the database reads each time in the session's zone
 */
record SessionZone(@Nullable ZoneId zone, boolean takesOffsets) implements ValueRule {
  // Instants from 1970 to 2037, which is the range of MySQL's TIMESTAMP.
  private static final int PROBES = 400;
  private static final long PROBE_SECONDS = 62 * 86_400L;

  /** For a database that takes offsets, and whose query gives the name of the zone. */
  static SessionZone named(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet name = statement.executeQuery(query)) {
      return new SessionZone(name.next() ? known(name.getString(1)) : null, true);
    }
  }

  /** MySQL may call its zone just SYSTEM, so a zone is believed only if its offsets fit. */
  static SessionZone ofMySql(Connection connection) throws SQLException {
    StringJoiner query = new StringJoiner(", ", "SELECT ", ", @@session.time_zone");
    for (int i = 0; i < PROBES; i++) {
      query.add("TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(" + probe(i) + "))");
    }
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query.toString())) {
      row.next();
      int[] offsets = new int[PROBES];
      for (int i = 0; i < PROBES; i++) {
        offsets[i] = (int) (row.getLong(i + 1) - probe(i));
      }
      for (ZoneId zone :
          Arrays.<@Nullable ZoneId>asList(
              known(row.getString(PROBES + 1)),
              ZoneOffset.ofTotalSeconds(offsets[0]),
              ZoneId.systemDefault())) {
        if (zone != null && fits(zone, offsets)) {
          return new SessionZone(zone, false);
        }
      }
      return new SessionZone(null, false);
    }
  }

  @Override
  public Object apply(Object value) throws UnconvertibleValue {
    if (value instanceof OffsetDateTime moment && !takesOffsets) {
      LocalDateTime local = zone == null ? null : moment.atZoneSameInstant(zone).toLocalDateTime();
      if (local == null || occurrences(local) != 1) {
        throw new UnconvertibleValue(
            "has an offset, and no sure spelling in the session's time zone. Set the session's time_zone to '+00:00'");
      }
      return local;
    }
    if (value instanceof LocalDateTime local && occurrences(local) != 1) {
      throw new UnconvertibleValue(
          "is a time that the session's time zone skips or repeats, as its clocks change");
    }
    return value;
  }

  private int occurrences(LocalDateTime local) {
    return zone == null ? 1 : zone.getRules().getValidOffsets(local).size();
  }

  private static boolean fits(ZoneId zone, int[] offsets) {
    return IntStream.range(0, PROBES)
        .allMatch(
            i ->
                zone.getRules().getOffset(Instant.ofEpochSecond(probe(i))).getTotalSeconds()
                    == offsets[i]);
  }

  private static long probe(int index) {
    return (index + 1) * PROBE_SECONDS;
  }

  private static @Nullable ZoneId known(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException unknown) {
      return null;
    }
  }
}
