package dev.winnow.it.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A private MySQL or MariaDB server. */
final class MySqlServer implements Server {
  private static final int UNKNOWN_THREAD = 1094;

  private final Database kind;
  private final int port = ServerFolder.freePort();
  private final String password = UUID.randomUUID().toString();
  private final Connection admin;

  private MySqlServer(Database kind, Path program) throws IOException {
    this.kind = kind;
    ServerFolder folder = ServerFolder.create();
    folder.run(
        kind == Database.MYSQL ? installMySql(program, folder) : installMariaDb(program, folder));
    admin = folder.serve(serverCommand(program, folder), url(""));
  }

  static Server start(Database kind, Path program) throws IOException {
    return new MySqlServer(kind, program);
  }

  private static List<String> installMySql(Path program, ServerFolder folder) {
    return command(program, folder, "--initialize-insecure");
  }

  private static List<String> installMariaDb(Path server, ServerFolder folder) throws IOException {
    Path installer =
        Stream.of(
                "mariadb-install-db", "../bin/mariadb-install-db", "../scripts/mariadb-install-db")
            .map(name -> server.resolveSibling(name).normalize())
            .filter(Files::isExecutable)
            .findFirst()
            .orElseThrow(() -> new IOException("There is no mariadb-install-db near " + server));
    return command(installer, folder, "--auth-root-authentication-method=normal", "--skip-test-db");
  }

  private List<String> serverCommand(Path program, ServerFolder folder) throws IOException {
    Path accounts = folder.path().resolve("accounts.sql");
    Files.writeString(
        accounts,
        """
        ALTER USER root@localhost IDENTIFIED BY '%1$s';
        DROP USER IF EXISTS root@'127.0.0.1';
        CREATE USER winnow@'127.0.0.1' IDENTIFIED BY '%1$s';
        GRANT ALL ON *.* TO winnow@'127.0.0.1' WITH GRANT OPTION;
        """
            .formatted(password));
    return command(
        program,
        folder,
        "--init-file=" + accounts,
        "--bind-address=127.0.0.1",
        "--port=" + port,
        // Relative to the data folder, because a socket's path may be only about 100 bytes long.
        "--socket=server.sock",
        "--skip-name-resolve",
        "--skip-log-bin",
        "--max-connections=500",
        "--max-allowed-packet=64M",
        "--local-infile=ON",
        "--ssl-cert=" + TestCertificate.shared().certificate(),
        "--ssl-key=" + TestCertificate.shared().key(),
        "--character-set-server=utf8mb4",
        kind == Database.MARIADB ? "--collation-server=utf8mb4_general_ci" : "--loose-skip-mysqlx",
        "--innodb-file-per-table=OFF");
  }

  private static List<String> command(Path program, ServerFolder folder, String... options) {
    List<String> command = new ArrayList<>();
    command.add(program.toString());
    command.add("--no-defaults");
    command.add("--datadir=" + folder.path().resolve("data"));
    // A starting server deletes the temporary tables that it finds, even another server's.
    command.add("--tmpdir=" + folder.path());
    command.add("--innodb-flush-log-at-trx-commit=0");
    command.add("--innodb-flush-method=nosync");
    command.add("--innodb-doublewrite=OFF");
    command.add("--loose-debug-no-sync");
    // conda-forge's MySQL 5.7 does not find its messages by itself.
    Path messages = program.resolveSibling("../share/mysql");
    if (Files.exists(messages.resolve("english/errmsg.sys"))) {
      command.add("--lc-messages-dir=" + messages.normalize());
    }
    if (ServerFolder.runningAsRoot()) {
      command.add("--user=root");
    }
    command.addAll(List.of(options));
    return command;
  }

  private String url(String database) {
    return kind == Database.MYSQL
        ? "jdbc:mysql://127.0.0.1:%d/%s?user=winnow&password=%s&%s&allowPublicKeyRetrieval=true"
            .formatted(
                port,
                database,
                password,
                kind.driverBefore(8, 0) ? "useSSL=false" : "sslMode=DISABLED")
        : "jdbc:mariadb://127.0.0.1:%d/%s?user=winnow&password=%s&sslMode=disable"
            .formatted(port, database, password);
  }

  @Override
  public synchronized TestDatabase createDatabase() {
    String name = TestDatabase.freshName();
    try (Statement statement = admin.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new IllegalStateException("Could not create a database on " + kind, e);
    }
    return new TestDatabase(
        kind, name, url(name), new Login(port, "winnow", password, name), () -> drop(name));
  }

  private synchronized void drop(String name) throws SQLException {
    try (Statement statement = admin.createStatement()) {
      // A transaction that a failed test left open would block the drop.
      for (long session : sessionsIn(name)) {
        try {
          statement.execute("KILL " + session);
        } catch (SQLException e) {
          if (e.getErrorCode() != UNKNOWN_THREAD) {
            throw e;
          }
        }
      }
      statement.execute("SET foreign_key_checks = 0");
      statement.execute("DROP DATABASE IF EXISTS " + name);
    }
  }

  private List<Long> sessionsIn(String database) throws SQLException {
    try (PreparedStatement query =
        admin.prepareStatement("SELECT id FROM information_schema.processlist WHERE db = ?")) {
      query.setString(1, database);
      try (ResultSet result = query.executeQuery()) {
        List<Long> sessions = new ArrayList<>();
        while (result.next()) {
          sessions.add(result.getLong(1));
        }
        return sessions;
      }
    }
  }
}
