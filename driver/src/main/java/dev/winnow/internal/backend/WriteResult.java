package dev.winnow.internal.backend;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The database's answer for one row.
 *
 * @param count the update count; negative if the client does not say
 * @param generated the values that the engine asked for, as far as the client gave them
 * @param returned what the application gets back, which only the backend's front end reads
 */
public record WriteResult(long count, Map<Column, Object> generated, @Nullable Object returned) {
  /**
   * One value that the application gets back.
   *
   * @param column the name of the column that it plainly is; empty if none, null for the identity
   */
  public record Cell(@Nullable String column, @Nullable Object value) {}

  /**
   * Stands for what a row gave back before a restart.
   *
   * @param values by their places from 0, where they are not the row's own
   */
  public record Restored(Map<Integer, @Nullable Object> values) {}

  public static final WriteResult ONE = new WriteResult(1, Map.of(), null);

  /** The count of a row that has changed a stored one, as MySQL gives it. */
  public static final long UPDATED = 2;

  /** For a row that a trigger passed over. */
  public static final WriteResult NONE = new WriteResult(0, Map.of(), null);
}
