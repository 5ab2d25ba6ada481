package dev.winnow;

import java.sql.Connection;

/** A connection through Winnow. Get it with {@code connection.unwrap(WinnowConnection.class)}. */
public interface WinnowConnection extends Connection {
  /** What has become of the rows so far. It can be asked for after the connection is closed. */
  Report report();

  /** Tells the listener of rejects, stops and commits from now on. */
  void addListener(WinnowListener listener);

  /** Stops telling the listener. */
  void removeListener(WinnowListener listener);
}
