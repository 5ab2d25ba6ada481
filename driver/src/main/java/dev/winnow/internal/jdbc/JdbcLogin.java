package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.UUID;
import java.util.regex.Pattern;

/** The address and user of a vendor's connection. */
public record JdbcLogin(Connection connection) implements LoginSource {
  // Each connection to such an address has a database of its own.
  private static final Pattern PRIVATE = Pattern.compile("(?i).*:(mem|sqlite|memory):");

  @Override
  public String key() throws DatabaseError {
    try {
      DatabaseMetaData metadata = connection.getMetaData();
      String address = String.valueOf(metadata.getURL()).split("[?;]", 2)[0];
      return PRIVATE.matcher(address).matches()
          ? UUID.randomUUID().toString()
          : address + "\n" + connection.getCatalog() + "\n" + metadata.getUserName();
    } catch (SQLException failure) {
      throw JdbcErrors.of(failure);
    }
  }

  @Override
  public String url() throws DatabaseError {
    try {
      return String.valueOf(connection.getMetaData().getURL());
    } catch (SQLException failure) {
      throw JdbcErrors.of(failure);
    }
  }
}
