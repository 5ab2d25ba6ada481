package dev.winnow.it.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A private PostgreSQL server. A test's database is a schema, which is made far faster than a
 * database is copied from its template.
 */
final class PostgresServer implements Server {
  private static final String UNPRIVILEGED_USER = "nobody";

  private final int port = ServerFolder.freePort();
  private final String password = UUID.randomUUID().toString();
  private final Connection admin;

  private PostgresServer(Path programs) throws IOException {
    ServerFolder folder = ServerFolder.create();
    Path passwordFile = Files.writeString(folder.path().resolve("password"), password);
    // The server takes only a key that is its own user's.
    Files.copy(TestCertificate.shared().certificate(), folder.path().resolve("server.crt"));
    Files.copy(
        TestCertificate.shared().key(),
        folder.path().resolve("server.key"),
        StandardCopyOption.COPY_ATTRIBUTES);
    if (ServerFolder.runningAsRoot()) {
      folder.run(List.of("chown", "-R", UNPRIVILEGED_USER, folder.path().toString()));
    }
    folder.run(
        command(
            programs.resolve("initdb"),
            "--pgdata=data",
            "--username=winnow",
            "--pwfile=" + passwordFile,
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync"));
    // Killing the server would leave its shared memory allocated.
    folder.stopWith(
        command(programs.resolve("pg_ctl"), "stop", "--pgdata=data", "--mode=immediate"));
    admin =
        folder.serve(
            command(
                programs.resolve("postgres"),
                "-Ddata",
                "--listen_addresses=127.0.0.1",
                "--port=" + port,
                "--unix_socket_directories=",
                "--max_connections=300",
                "--ssl=on",
                "--ssl_cert_file=../server.crt",
                "--ssl_key_file=../server.key",
                "--fsync=off",
                "--synchronous_commit=off",
                "--full_page_writes=off",
                "--log_min_messages=fatal"),
            url());
    // Not by initdb, which before 14 cuts it short. Old drivers insist on the usual rounds.
    if (!Database.POSTGRESQL.driverBefore(42, 3)) {
      try (Statement statement = admin.createStatement()) {
        statement.execute("ALTER ROLE winnow PASSWORD '" + cheapVerifier() + "'");
      } catch (SQLException e) {
        throw new IOException("Could not set the password", e);
      }
    }
  }

  static Server start(Path program) throws IOException {
    return new PostgresServer(program.toRealPath().getParent());
  }

  /**
   * The password as SCRAM stores it, with one hash round: the usual 4,096 would slow every login.
   */
  private String cheapVerifier() {
    String salt = "winnow";
    Base64.Encoder base64 = Base64.getEncoder();
    try {
      byte[] salted = hmac(password.getBytes(UTF_8), salt + "\0\0\0\1");
      byte[] storedKey = MessageDigest.getInstance("SHA-256").digest(hmac(salted, "Client Key"));
      return "SCRAM-SHA-256$1:%s$%s:%s"
          .formatted(
              base64.encodeToString(salt.getBytes(UTF_8)),
              base64.encodeToString(storedKey),
              base64.encodeToString(hmac(salted, "Server Key")));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }

  /** PostgreSQL's programs refuse to run as root. */
  private static List<String> command(Path program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (ServerFolder.runningAsRoot()) {
      command.addAll(
          List.of("setpriv", "--reuid=" + UNPRIVILEGED_USER, "--regid=65534", "--clear-groups"));
    }
    command.add(program.toString());
    command.addAll(List.of(arguments));
    return command;
  }

  private String url() {
    return "jdbc:postgresql://127.0.0.1:%d/postgres?user=winnow&password=%s&sslmode=disable"
        .formatted(port, password);
  }

  @Override
  public synchronized TestDatabase createDatabase() {
    String name = TestDatabase.freshName();
    try (Statement statement = admin.createStatement()) {
      statement.execute("CREATE SCHEMA " + name);
    } catch (SQLException e) {
      throw new IllegalStateException("Could not create a schema on PostgreSQL", e);
    }
    String url = url() + "&currentSchema=" + name + "&ApplicationName=" + name;
    return new TestDatabase(
        Database.POSTGRESQL,
        name,
        url,
        new Login(port, "winnow", password, "postgres"),
        () -> drop(name));
  }

  private synchronized void drop(String name) throws SQLException {
    try (Statement statement = admin.createStatement()) {
      // A transaction that a failed test left open would block the drop.
      statement.execute(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '%s'"
              .formatted(name));
      statement.execute("DROP SCHEMA IF EXISTS " + name + " CASCADE");
    }
  }
}
