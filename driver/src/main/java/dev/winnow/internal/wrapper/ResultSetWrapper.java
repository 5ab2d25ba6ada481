package dev.winnow.internal.wrapper;

import dev.winnow.internal.engine.Command;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * A result set of the vendor's. Changes made through it are writes that the engine must know of.
 */
abstract class ResultSetWrapper extends AbstractWrapper implements ResultSet {
  final ResultSet vendor;
  private final ConnectionWrapper connection;
  private final @Nullable Statement statement;

  ResultSetWrapper(ResultSet vendor, ConnectionWrapper connection, @Nullable Statement statement) {
    super(vendor);
    this.vendor = vendor;
    this.connection = connection;
    this.statement = statement;
  }

  @Override
  public @Nullable Statement getStatement() {
    return statement;
  }

  /** A locking read that streams can end in a deadlock, and take the transaction with it. */
  @Override
  public boolean next() throws SQLException {
    try {
      return vendor.next();
    } catch (SQLException failure) {
      connection.context.failed(failure);
      throw failure;
    }
  }

  @Override
  public void insertRow() throws SQLException {
    write(Command.STRICT_INSERT, vendor::insertRow);
  }

  @Override
  public void updateRow() throws SQLException {
    write(Command.WRITE, vendor::updateRow);
  }

  @Override
  public void deleteRow() throws SQLException {
    write(Command.WRITE, vendor::deleteRow);
  }

  @Override
  final @Nullable ResultSet wrapResult(@Nullable ResultSet cursor) throws SQLException {
    return connection.wrapResult(cursor);
  }

  private void write(Command command, SqlWork.Step change) throws SQLException {
    connection.context.execute(command, SqlWork.of(change));
  }
}
