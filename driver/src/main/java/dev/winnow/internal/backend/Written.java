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
public record Written(long count, Map<Column, Object> generated, @Nullable Object returned) {
  public static final Written ONE = new Written(1, Map.of(), null);

  /** For a row that a trigger passed over. */
  public static final Written NONE = new Written(0, Map.of(), null);
}
