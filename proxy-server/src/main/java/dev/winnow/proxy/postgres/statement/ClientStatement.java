package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.sql.Recognised;
import dev.winnow.proxy.rows.WireInsert;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one of the client's statements is to the proxy. */
public sealed interface ClientStatement {
  /** A query that changes nothing that Winnow follows. */
  enum Read implements ClientStatement {
    INSTANCE
  }

  /**
   * An INSERT of rows that are spelled out or bound.
   *
   * @param sources for each {@code ?} of the insert's text, the index of the client's parameter
   */
  record Insertion(String sql, WireInsert insert, List<Integer> sources)
      implements ClientStatement {}

  /** Transaction control. */
  record Control(String sql, Recognised.Control meaning) implements ClientStatement {}

  /** A COPY FROM STDIN that may be intercepted. */
  record Copy(Other plain, CopyStatement statement) implements ClientStatement {}

  /**
   * Sets one of Winnow's options.
   *
   * @param value null for the one that the connection began with
   */
  record SetOption(String tag, String name, @Nullable String value) implements ClientStatement {}

  /** Shows one of Winnow's options. */
  record ShowOption(String name) implements ClientStatement {}

  /** A statement that the server would take, but that would not do what it says. */
  record Unsupported(String reason) implements ClientStatement {}

  /**
   * A statement for the server.
   *
   * @param subject the prepared statement that its side effect concerns, if one does
   */
  record Other(String sql, Recognised meaning, Side side, String subject)
      implements ClientStatement {}

  /** What else a statement for the server asks of the proxy. */
  enum Side {
    NONE,
    /** It may ask for data. */
    COPIES,
    EXECUTES,
    DEALLOCATES,
    DEALLOCATES_ALL,
    RESETS_ALL,
    DISCARDS_ALL
  }
}
