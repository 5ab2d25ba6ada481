package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.Product;
import dev.winnow.internal.sql.Identifier;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the catalog through the vendor's connection. */
public final class JdbcCatalog implements CatalogSource {
  private final Connection connection;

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
  String defaultSchema() throws DatabaseError {
    try {
      String schema = connection.getSchema();
      return schema != null ? schema : Objects.requireNonNullElse(connection.getCatalog(), "");
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  @Override
  public List<List<@Nullable String>> query(String sql, String... parameters) throws DatabaseError {
    try {
      return parameters.length == 0 ? plainQuery(sql) : preparedQuery(sql, parameters);
    } catch (SQLException e) {
      throw JdbcErrors.of(e);
    }
  }

  /** Sent as it is, since a quoted name in it may hold question marks or braces. */
  private List<List<@Nullable String>> plainQuery(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return ResultValues.texts(statement.executeQuery(sql));
    }
  }

  private List<List<@Nullable String>> preparedQuery(String sql, String[] parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      return ResultValues.texts(statement.executeQuery());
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
}
