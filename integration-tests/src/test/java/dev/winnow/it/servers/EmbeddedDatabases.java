package dev.winnow.it.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The databases that need no server. */
final class EmbeddedDatabases {
  private EmbeddedDatabases() {}

  static TestDatabase h2() {
    String name = TestDatabase.freshName();
    String url = "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1";
    return new TestDatabase(Database.H2, name, url, () -> shutDown(url));
  }

  static TestDatabase hsqldb() {
    String name = TestDatabase.freshName();
    String url = "jdbc:hsqldb:mem:" + name + ";user=SA;hsqldb.tx=mvcc";
    return new TestDatabase(Database.HSQLDB, name, url, () -> shutDown(url));
  }

  static TestDatabase sqlite() {
    try {
      Path folder = Files.createTempDirectory("winnow-sqlite-");
      String url = "jdbc:sqlite:" + folder.resolve("test.db") + "?synchronous=OFF";
      return new TestDatabase(Database.SQLITE, "main", url, () -> ServerFolder.delete(folder));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void dropDerby(String name) throws SQLException {
    try {
      DriverManager.getConnection("jdbc:derby:memory:" + name + ";drop=true").close();
    } catch (SQLException e) {
      // Derby reports success as a lost connection.
      if (!"08006".equals(e.getSQLState())) {
        throw e;
      }
    }
  }

  private static void shutDown(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("SHUTDOWN IMMEDIATELY");
    }
  }
}
