package dev.winnow.proxy.mysql.backend;

import dev.winnow.internal.backend.WriteResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the server said of one row, and of the statement that carried it.
 *
 * @param first whether the row came first in that statement
 * @param whole whether that statement was the client's own, uncut
 * @param shown how many of the result's columns the client asked for
 * @param values the row's RETURNING values; empty if it has none
 */
public record RowResponse(
    QueryResult result,
    boolean first,
    boolean whole,
    List<Warning> warnings,
    int shown,
    List<byte @Nullable []> values) {

  /** One line of SHOW WARNINGS. */
  public record Warning(String level, long code, String message) {}

  /** Null if the server said nothing of this row. */
  public static @Nullable RowResponse of(@Nullable WriteResult written) {
    return written != null && written.returned() instanceof RowResponse reply ? reply : null;
  }
}
