package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Product;
import dev.winnow.internal.sql.Identifier;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the catalog through the vendor's connection. */
public class JdbcCatalog implements CatalogSource {
  final Connection connection;

  public JdbcCatalog(Connection connection) {
    this.connection = connection;
  }

  public Product product() throws DatabaseError {
    try {
      DatabaseMetaData metadata = connection.getMetaData();
      return new Product(
          Objects.requireNonNullElse(metadata.getDatabaseProductName(), ""),
          Objects.requireNonNullElse(metadata.getDatabaseProductVersion(), ""),
          Objects.requireNonNullElse(metadata.getIdentifierQuoteString(), ""),
          metadata.dataDefinitionCausesTransactionCommit());
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  /** MySQL's clients call a database a catalog. */
  public String defaultSchema() throws DatabaseError {
    try {
      String schema = connection.getSchema();
      return schema != null ? schema : Objects.requireNonNullElse(connection.getCatalog(), "");
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    try (Statement statement =
        parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql)) {
      if (parameters.length == 0) {
        // Sent as it is, since a quoted name in it may hold question marks or braces.
        statement.setEscapeProcessing(false);
        return statement.execute(sql)
            ? ResultValues.rows(statement.getResultSet(), ResultSet::getString)
            : List.of();
      }
      PreparedStatement prepared = (PreparedStatement) statement;
      for (int i = 0; i < parameters.length; i++) {
        prepared.setString(i + 1, parameters[i]);
      }
      return ResultValues.rows(prepared.executeQuery(), ResultSet::getString);
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  @Override
  public boolean listsAsView(TableId table) throws DatabaseError {
    try {
      return new JdbcMetadata(connection).isView(table);
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  @Override
  public @Nullable TableFacts standardMetadata(List<Identifier> name) throws DatabaseError {
    try {
      return new JdbcMetadata(connection).describe(name);
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  /**
   * A URL of an unknown form may hold a password anywhere, so only a digest of its address shows.
   */
  @Override
  public String databaseName() throws DatabaseError {
    try {
      String address = String.valueOf(connection.getMetaData().getURL()).split("[;?]", 2)[0];
      byte[] host =
          address.substring(address.lastIndexOf('@') + 1).getBytes(StandardCharsets.UTF_8);
      return UUID.nameUUIDFromBytes(host).toString().substring(0, 8)
          + "/"
          + Objects.requireNonNullElse(connection.getCatalog(), "");
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  @Override
  public String boundMoments(String query) throws DatabaseError {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setTimestamp(1, Timestamp.valueOf("2020-01-15 12:00:00"));
      statement.setTimestamp(2, Timestamp.valueOf("2020-07-15 12:00:00"));
      return String.valueOf(
          ResultValues.rows(statement.executeQuery(), ResultSet::getString).get(0).get(0));
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  @Override
  public @Nullable String user() throws DatabaseError {
    try {
      return connection.getMetaData().getUserName();
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }
}
