package dev.winnow;

import java.sql.SQLException;

/**
 * One piece of work on a connection, with options and a report of its own. It may begin and end
 * inside a transaction, and it commits nothing.
 */
public interface WinnowScope extends AutoCloseable {
  /**
   * What has become of this scope's rows. It can be asked for after the scope is closed, and then
   * still follows a rollback of their transaction.
   */
  Report report();

  /**
   * Completes the scope's hierarchies, and brings back the earlier options. Scopes that were opened
   * inside it end too. Closing it again does nothing.
   *
   * @throws SQLException with SQLState {@code WN001} if completing them stops the load
   */
  @Override
  void close() throws SQLException;
}
