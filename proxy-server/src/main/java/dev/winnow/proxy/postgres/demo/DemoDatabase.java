package dev.winnow.proxy.postgres.demo;

import dev.winnow.proxy.postgres.PostgresProtocol;
import dev.winnow.proxy.server.Protocol;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.h2.jdbcx.JdbcDataSource;
import org.h2.server.pg.PgServer;

/** An H2 database in memory with the demo's tables, which speaks PostgreSQL's protocol. */
public final class DemoDatabase implements AutoCloseable {
  // What H2's server asks for at each login. Only an administrator could change them.
  private static final String SETTINGS =
      ";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH;DB_CLOSE_ON_EXIT=FALSE";

  private final Connection owner;
  private final PgServer server;
  private final int port;

  private DemoDatabase(Connection owner, PgServer server, int port) {
    this.owner = owner;
    this.server = server;
    this.port = port;
  }

  /** Starts it on a free port of 127.0.0.1. */
  public static DemoDatabase start() throws IOException {
    String name = "mem:winnow-" + UUID.randomUUID();
    DemoListener demoListener = new DemoListener(name);
    try {
      PgServer server = new PgServer();
      server.init("-pgDaemon", "-ifExists");
      // H2 would listen on every interface, unless a system property was set before it was loaded.
      java.lang.reflect.Field listener = PgServer.class.getDeclaredField("serverSocket");
      listener.setAccessible(true);
      listener.set(server, demoListener);
      DemoDatabase database = new DemoDatabase(create(name), server, demoListener.getLocalPort());
      Thread thread = new Thread(server::listen, "winnow-demo");
      thread.setDaemon(true);
      thread.start();
      return database;
    } catch (SQLException | ReflectiveOperationException failure) {
      demoListener.close();
      throw new IOException("The demo database cannot start: " + failure.getMessage(), failure);
    }
  }

  /** An administrator of H2 can run code and read files, so clients get an ordinary account. */
  private static Connection create(String name) throws SQLException {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:" + name + SETTINGS);
    Connection owner = source.getConnection("owner", UUID.randomUUID().toString());
    DemoTables.create(owner);
    try (Statement statement = owner.createStatement()) {
      statement.execute("CREATE USER " + DemoListener.USER + " PASSWORD ''");
      statement.execute("GRANT ALTER ANY SCHEMA TO " + DemoListener.USER);
    }
    return owner;
  }

  public int port() {
    return port;
  }

  /** The protocol for a proxy in front of it. */
  public Protocol protocol() {
    return new PostgresProtocol(new H2Flavor());
  }

  /** What to tell someone who has started the proxy on this address. */
  public String greeting(String host, int proxyPort) {
    return """
        There is no --target, so the proxy fronts an H2 database in memory, with the tables
        products, claims and claim_lines. It asks for no password. Try:

          psql -h %s -p %d -c "INSERT INTO claims VALUES (1), (1), (2)"

        H2 has no COPY, RETURNING or \\d, and its rows are gone when the proxy ends."""
        .formatted(host, proxyPort);
  }

  /** Ends every session, and with the last one the database. */
  @Override
  public void close() {
    server.stop();
    try {
      owner.close();
    } catch (SQLException ignored) {
      // It held nothing but memory.
    }
  }
}
