package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.HSQLDB;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.DatabaseError.Origin;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.vendor.Dialects;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A plain vendor connection to a fresh database, and the dialect that is picked for it. */
final class Session implements AutoCloseable {
  interface Action {
    void run() throws SQLException;
  }

  final TestDatabase database;
  final Connection connection;
  final JdbcCatalog catalog;
  final Dialect dialect;
  private final boolean ownsDatabase;

  Session(Database kind, String... setup) throws SQLException, DatabaseError {
    this(kind.create(), true, TestDatabase::url);
    execute(setup);
  }

  private Session(TestDatabase database, boolean ownsDatabase, Function<TestDatabase, String> url)
      throws SQLException, DatabaseError {
    this.database = database;
    this.ownsDatabase = ownsDatabase;
    connection = DriverManager.getConnection(url.apply(database));
    catalog = new JdbcCatalog(connection);
    dialect = Dialects.of(catalog.product());
  }

  /** A second session in the same database. */
  Session another(String url) throws SQLException, DatabaseError {
    return new Session(database, false, ignored -> url);
  }

  /** A second session, of a new user who holds only these privileges on these tables. */
  Session userWith(String privileges, String... tables) throws SQLException, DatabaseError {
    String user = "u" + database.name();
    String grantee = isAnyOf(MYSQL, MARIADB) ? user + "@'127.0.0.1'" : user;
    execute(
        "CREATE USER "
            + grantee
            + (isAnyOf(MYSQL, MARIADB) ? " IDENTIFIED BY" : " PASSWORD")
            + " 'secret'");
    if (isAnyOf(POSTGRESQL)) {
      execute("GRANT USAGE ON SCHEMA " + database.name() + " TO " + grantee);
    }
    for (String table : tables) {
      execute("GRANT " + privileges + " ON " + table + " TO " + grantee);
    }
    return another(
        isAnyOf(H2, HSQLDB)
            ? database.url().replaceAll(";.*", "") + ";user=" + stored(user) + ";password=secret"
            : database
                .url()
                .replaceAll("user=\\w+&password=[^&]*", "user=" + user + "&password=secret"));
  }

  boolean isAnyOf(Database... kinds) {
    return List.of(kinds).contains(database.kind());
  }

  void execute(String... sql) throws SQLException {
    for (String text : sql) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(text);
      }
    }
  }

  /** The error of an action that must fail. */
  static DatabaseError errorOf(Origin origin, Action action) {
    try {
      action.run();
    } catch (SQLException | RuntimeException e) {
      return JdbcErrors.of(e, origin);
    }
    throw new AssertionError("The database accepted it");
  }

  DatabaseError errorOf(String sql, Object... parameters) {
    return errorOf(
        Origin.EXECUTION,
        () -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
              statement.setObject(i + 1, parameters[i]);
            }
            statement.execute();
          }
        });
  }

  /** The verdict on a statement that must fail, and be one row's fault. */
  RowError blame(String sql, Object... parameters) {
    DatabaseError error = errorOf(sql, parameters);
    RowError verdict = dialect.rowError(error);
    assertThat(verdict).as("%s/%d %s", error.state(), error.code(), error.message()).isNotNull();
    assertThat(dialect.endsTransaction(error)).isFalse();
    return verdict;
  }

  void assertFatal(DatabaseError error) {
    assertThat(dialect.rowError(error))
        .as("%s/%d %s", error.state(), error.code(), error.message())
        .isNull();
  }

  /** Describes a table by unquoted parts. */
  TableFacts describe(String... parts) throws DatabaseError {
    return dialect.describe(
        catalog, Arrays.stream(parts).map(part -> new Identifier(part, false)).toList());
  }

  TableFacts describeQuoted(String... parts) throws DatabaseError {
    return dialect.describe(
        catalog, Arrays.stream(parts).map(part -> new Identifier(part, true)).toList());
  }

  /** How the catalog spells a name that was written in lower case without quotes. */
  String stored(String name) {
    return isAnyOf(H2, HSQLDB) ? name.toUpperCase(Locale.ROOT) : name;
  }

  List<String> names(String... names) {
    return Arrays.stream(names).map(this::stored).toList();
  }

  Column column(String table, String name) throws DatabaseError {
    return describe(table).columns().stream()
        .filter(column -> column.name().equals(stored(name)))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() throws SQLException {
    try {
      connection.close();
    } finally {
      if (ownsDatabase) {
        database.close();
      }
    }
  }
}
