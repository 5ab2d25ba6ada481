package dev.winnow.internal.wrapper;

import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Schema;
import java.sql.Connection;
import java.sql.SQLException;

/** What the command line needs of a connection in order to load files. */
public interface Loading {
  Dialect dialect();

  /** The tables and links as the engine sees them. Only for the thread that sends the rows. */
  Schema schema();

  /** The vendor's connection, for statements that come before the first row. */
  Connection vendor();

  /**
   * Settles every row sent so far as a commit would, and frees what was kept for them. That may
   * raise the stop.
   */
  void endRound() throws SQLException;

  /** Whether all rows that the checkpoint has committed have come again; true without one. */
  boolean caughtUp() throws SQLException;
}
