package dev.winnow.internal.reject;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.Upsert;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A reject, as listeners and the file get it.
 *
 * @param stray whether the row is only counted with its hierarchy, and does not belong to it
 * @param generated the keys that the database gave the row, or the placeholders given for them
 * @param source where the row was read, if it comes from a file
 * @param upsert null for a plain insert
 */
public record RejectRecord(
    RejectKind kind,
    boolean counted,
    String table,
    String schema,
    long position,
    String hierarchy,
    boolean stray,
    Map<String, @Nullable Object> row,
    Map<String, @Nullable Object> generated,
    List<String> errorDescriptions,
    List<String> errorFields,
    List<String> errorCodes,
    @Nullable String sqlState,
    int vendorCode,
    @Nullable String constraint,
    Instant time,
    Origin origin,
    @Nullable RowSource source,
    @Nullable Upsert upsert,
    SessionReader.Session session)
    implements Reject {

  /**
   * Where a record comes from.
   *
   * @param id the record's own
   * @param load the id of the checkpoint, or else one for the connection. Placeholders are unique
   *     within it.
   * @param zone the time zone in which times without an offset were bound
   * @param checkpoint the checkpoint's name, if there is one
   * @param commit the id that the checkpoint gives the transaction
   */
  public record Origin(
      String id, String load, String zone, @Nullable String checkpoint, @Nullable String commit) {}

  /** Leaves the values out, as people pass rejects to loggers. */
  @Override
  public String toString() {
    return kind + " in " + table + " at position " + position + " " + errorCodes;
  }
}
