package dev.winnow.it.model.program;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowScope;
import dev.winnow.it.model.program.Step.OpenScope;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where programs borrow their connections, under auto-commit. */
interface Front extends AutoCloseable {
  /** Makes a database too, and drops it on closing. Options are given as {@code a=1&b=2}. */
  static Front open(ProgramSetup setup, String moreOptions, Path folder) {
    String options = joined(setup.options().toString(), moreOptions);
    return setup.proxied() ? new Wire(setup, options) : new Pool(setup, options, folder);
  }

  private static String joined(String... options) {
    return Stream.of(options).filter(each -> !each.isEmpty()).collect(Collectors.joining("&"));
  }

  TestDatabase db();

  Connection borrow() throws SQLException;

  /** Ends the borrowing, and drops any open transaction. */
  void giveBack(Connection connection) throws SQLException;

  /** Null where the scope ends with its transaction. */
  WinnowScope openScope(Connection connection, OpenScope scope) throws SQLException;

  @Override
  void close() throws SQLException;

  /** The driver, under HikariCP as it comes. */
  final class Pool implements Front {
    private final TestDatabase db;
    private final HikariDataSource pool;

    private Pool(ProgramSetup setup, String options, Path folder) {
      db = setup.kind().create();
      HikariConfig config = new HikariConfig();
      config.setJdbcUrl(
          db.winnowUrl(
              joined(
                  options,
                  "rejectFile=" + folder.resolve("rejects.jsonl"),
                  setup.kind() == Database.SQLITE ? "foreign_keys=on" : "",
                  setup.otherClientMode() ? Setup.otherBatchMode(setup.kind()) : "")));
      config.setMaximumPoolSize(2);
      pool = new HikariDataSource(config);
    }

    @Override
    public TestDatabase db() {
      return db;
    }

    @Override
    public Connection borrow() throws SQLException {
      return pool.getConnection();
    }

    @Override
    public void giveBack(Connection connection) throws SQLException {
      connection.close();
    }

    @Override
    public WinnowScope openScope(Connection connection, OpenScope scope) throws SQLException {
      return connection.unwrap(WinnowConnection.class).scope(Map.of(scope.option(), scope.value()));
    }

    @Override
    public void close() {
      try (db) {
        pool.close();
      }
    }
  }

  /** The proxy, under a pool of the vendor's plain connections that resets their sessions. */
  final class Wire implements Front {
    private final ProxiedDatabase proxied;
    private final Database kind;
    private final String clientOptions;
    private final Deque<Connection> idle = new ArrayDeque<>();

    private Wire(ProgramSetup setup, String options) {
      kind = setup.kind();
      proxied = ProxiedDatabase.undeclared(kind, options);
      clientOptions =
          kind == Database.POSTGRESQL
              ? "preferQueryMode=" + (setup.otherClientMode() ? "simple" : "extended")
              : "returnMultiValuesGeneratedIds=true&useResetConnection=true&useServerPrepStmts="
                  + setup.otherClientMode();
    }

    @Override
    public TestDatabase db() {
      return proxied.db();
    }

    @Override
    public Connection borrow() throws SQLException {
      return idle.isEmpty() ? proxied.connect(clientOptions) : idle.pop();
    }

    @Override
    public void giveBack(Connection connection) throws SQLException {
      if (!connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
      }
      switch (kind) {
        case MYSQL -> call(connection, "resetServerState");
        case MARIADB -> call(connection, "reset");
        default -> Cases.run(connection, "DISCARD ALL");
      }
      idle.push(connection);
    }

    /** By name, since a driver's classes differ between its versions. */
    private static void call(Connection vendor, String method) throws SQLException {
      try {
        vendor.getClass().getMethod(method).invoke(vendor);
      } catch (ReflectiveOperationException e) {
        throw new SQLException("Could not reset the session", e);
      }
    }

    @Override
    public WinnowScope openScope(Connection connection, OpenScope scope) throws SQLException {
      String set = kind == Database.POSTGRESQL ? "SET LOCAL winnow." : "SET @winnow_local_";
      Cases.run(connection, set + scope.option() + " = '" + scope.value() + "'");
      return null;
    }

    @Override
    public void close() throws SQLException {
      try (proxied) {
        for (Connection connection : idle) {
          connection.close();
        }
      }
    }
  }
}
