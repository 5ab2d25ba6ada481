package dev.winnow.it.servers;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;

/**
 * One test's own database. Closing it drops it, even if the test left connections open.
 *
 * <p>{@link #execute} and {@link #rows} fail unchecked, so a failure in setting up is never
 * mistaken for the {@link SQLException} that a test expects.
 */
public final class TestDatabase implements AutoCloseable {
  /** Removes a database. */
  interface Drop {
    void run() throws SQLException, IOException;
  }

  private final Database kind;
  private final String name;
  private final String url;
  private final Login login;
  private final Drop drop;
  private Connection own;
  private boolean dropped;

  TestDatabase(Database kind, String name, String url, Drop drop) {
    this(kind, name, url, null, drop);
  }

  TestDatabase(Database kind, String name, String url, Login login, Drop drop) {
    this.kind = kind;
    this.name = name;
    this.url = url;
    this.login = login;
    this.drop = drop;
  }

  /** An empty Derby database. It passes for HSQLDB, whose URLs and SQL are nearest. */
  public static TestDatabase derby() {
    System.setProperty("derby.stream.error.method", "java.io.OutputStream.nullOutputStream");
    String name = freshName();
    return new TestDatabase(
        Database.HSQLDB,
        name,
        "jdbc:derby:memory:" + name + ";create=true",
        () -> EmbeddedDatabases.dropDerby(name));
  }

  static String freshName() {
    return "t" + UUID.randomUUID().toString().replace("-", "").substring(0, 16);
  }

  /** Whether it is that database, in a version older than this. */
  public boolean before(Database product, int major, int minor) {
    return kind == product && before(major, minor);
  }

  public synchronized boolean before(int major, int minor) {
    try {
      DatabaseMetaData about = own().getMetaData();
      return Arrays.compare(
              new int[] {about.getDatabaseMajorVersion(), about.getDatabaseMinorVersion()},
              new int[] {major, minor})
          < 0;
    } catch (SQLException e) {
      throw new IllegalStateException(kind + " did not tell its version", e);
    }
  }

  public boolean enforcesChecks() {
    return !before(Database.MYSQL, 8, 0);
  }

  /** Skips the calling test where CHECK means nothing. */
  public void assumeChecks() {
    assumeTrue(enforcesChecks(), "MySQL 5.7 has no CHECK");
  }

  public Database kind() {
    return kind;
  }

  /** The name of the database; on PostgreSQL, of the schema that stands in for one. */
  public String name() {
    return name;
  }

  /** How a client that takes no JDBC URL gets in. Only a server's database has this. */
  public Login login() {
    return Objects.requireNonNull(login, () -> kind + " has no server");
  }

  /** The vendor's URL, credentials included. */
  public String url() {
    return url;
  }

  /** The vendor's URL with options, given as {@code a=1&b=2}, added in the vendor's style. */
  public String url(String options) {
    if (options.isEmpty()) {
      return url;
    }
    return switch (kind) {
      case H2, HSQLDB -> url + ";" + options.replace('&', ';');
      default -> url + (url.contains("?") ? "&" : "?") + options;
    };
  }

  /** Like {@link #url(String)}, through whatever listens on another loopback port. */
  public String urlAt(int port, String options) {
    return url(options).replace(":" + login().port() + "/", ":" + port + "/");
  }

  public String winnowUrl(String options) {
    return "jdbc:winnow:" + url(options).substring("jdbc:".length());
  }

  /** Opens a connection through the vendor's driver alone. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  /** Opens a connection through Winnow. */
  public Connection winnow(String options) throws SQLException {
    return DriverManager.getConnection(winnowUrl(options));
  }

  /** Runs statements under auto-commit, on a plain connection that {@link #rows} shares. */
  public synchronized void execute(String... sql) {
    for (String text : sql) {
      try (Statement statement = own().createStatement()) {
        statement.execute(text);
      } catch (SQLException e) {
        throw new IllegalStateException(kind + " refused: " + text, e);
      }
      if (text.contains("CHECK") && !enforcesChecks()) {
        CheckTriggers.addFor(text, this);
      }
    }
  }

  /** The committed rows of a query, each as its values joined by {@code |}; NULL is "null". */
  public synchronized List<String> rows(String query) {
    try (Statement statement = own().createStatement();
        ResultSet result = statement.executeQuery(query)) {
      int width = result.getMetaData().getColumnCount();
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= width; column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(kind + " refused: " + query, e);
    }
  }

  private Connection own() throws SQLException {
    if (own == null || own.isClosed()) {
      own = connect();
    }
    return own;
  }

  @Override
  public synchronized void close() {
    if (dropped) {
      return;
    }
    dropped = true;
    try {
      if (own != null) {
        own.close();
      }
      drop.run();
    } catch (SQLException | IOException e) {
      throw new IllegalStateException("Could not drop " + this, e);
    }
  }

  @Override
  public String toString() {
    return kind + " database " + name;
  }
}
