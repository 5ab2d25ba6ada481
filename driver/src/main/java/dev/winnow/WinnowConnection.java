package dev.winnow;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** A connection through Winnow. Get it with {@code connection.unwrap(WinnowConnection.class)}. */
public interface WinnowConnection extends Connection {
  /** What has become of the rows so far. It can be asked for after the connection is closed. */
  Report report();

  /**
   * Begins a piece of work with its own options, error count and report. The options are named as
   * in a URL, and replace those of the connection until the scope is closed or the connection goes
   * back to its pool.
   *
   * <pre>{@code
   * try (WinnowScope scope = connection.scope(Map.of("stopOnErrors", 100))) {
   *   importClaims(connection);
   * }
   * }</pre>
   *
   * @throws SQLException with SQLState {@code WN002} if an option is wrong
   */
  WinnowScope scope(Map<String, ?> options) throws SQLException;

  /** Tells the listener of rejects, stops and commits from now on. */
  void addListener(WinnowListener listener);

  /** Stops telling the listener. */
  void removeListener(WinnowListener listener);
}
