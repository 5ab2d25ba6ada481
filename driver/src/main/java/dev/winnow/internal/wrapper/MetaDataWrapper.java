package dev.winnow.internal.wrapper;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The vendor's metadata, leading back to the Winnow connection. */
abstract class MetaDataWrapper extends AbstractWrapper implements DatabaseMetaData {
  final DatabaseMetaData vendor;
  private final ConnectionWrapper connection;

  MetaDataWrapper(DatabaseMetaData vendor, ConnectionWrapper connection) {
    super(vendor);
    this.vendor = vendor;
    this.connection = connection;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  final @Nullable ResultSet wrapResult(@Nullable ResultSet result) throws SQLException {
    return connection.wrapResult(result);
  }
}
