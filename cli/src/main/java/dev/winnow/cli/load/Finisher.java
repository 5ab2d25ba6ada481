package dev.winnow.cli.load;

import java.sql.Connection;
import java.sql.SQLException;

/** Adds work to the last transaction of a load that finishes, just before its commit. */
@FunctionalInterface
public interface Finisher {
  void finish(Connection connection, LoadResult result) throws SQLException;
}
