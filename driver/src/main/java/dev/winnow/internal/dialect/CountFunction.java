package dev.winnow.internal.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The function by which a session tells how many rows its last statement changed. */
public interface CountFunction {
  /** Its name, in upper case. */
  String name();

  /** Whether it tells of the last write, whatever has run since. */
  boolean outlivesReads();

  /**
   * The statements after which it gives this count; null if there are none.
   *
   * @param schema one in which a temporary table may be made
   * @param count -1 after a statement that failed
   */
  @Nullable List<String> statementsFor(String schema, long count);

  /** The largest count that is worth the rows which it takes to make it. */
  long MAX_COUNT = 1_000_000;
}
