package dev.winnow;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row that was left out, and why. The three error lists have one entry for each fault. */
public interface Reject {
  /** Why the row was recorded. */
  RejectKind kind();

  /** Whether the row counts against the limit. */
  boolean counted();

  /** The table's name, as the database's catalog spells it. */
  String table();

  /** The table's schema or database; empty where there is none. */
  String schema();

  /** The row's place among all rows that the connection's loads sent, from 1. */
  long position();

  /** The root of the hierarchy that the row was counted with, such as {@code claims(id=1)}. */
  String hierarchy();

  /** The row's values by column, with dates and times as {@code java.time} values. */
  Map<String, @Nullable Object> row();

  /** What is wrong, in words. They may quote the row's values. */
  List<String> errorDescriptions();

  /** The columns at fault: comma-separated for a composite key, empty where none is known. */
  List<String> errorFields();

  /** Winnow's own codes, such as {@code MISSING_PARENT}: the same on every database. */
  List<String> errorCodes();

  /** The database's SQLState; null if it gave none, or was not asked. */
  @Nullable String sqlState();

  /** The database's own error code; 0 if it gave none. */
  int vendorCode();

  /** The violated constraint's name, where it is known. */
  @Nullable String constraint();

  /** When the row was rejected. */
  Instant time();
}
