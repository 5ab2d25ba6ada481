package dev.winnow.it.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A private PgBouncer in transaction mode, which takes its few connections in turn. */
public final class PgBouncer implements AutoCloseable {
  private static final ServerProgram PROGRAM =
      new ServerProgram(
          "PgBouncer", List.of("pgbouncer"), "WINNOW_PGBOUNCER_BIN", text -> true, "pgbouncer");

  private final int port = ServerFolder.freePort();
  private final Path processFile;

  /**
   * Pools a test's database.
   *
   * @param target the port of the server, or of what stands before it
   * @param onConnect what each of its own connections runs first
   */
  public PgBouncer(TestDatabase db, int target, int size, String onConnect)
      throws IOException, SQLException {
    Path program =
        PROGRAM.find().orElseGet(() -> Servers.<Path>missing(PROGRAM.notFoundMessage()).get());
    ServerFolder folder = ServerFolder.create();
    Login login = db.login();
    processFile = folder.path().resolve("pid");
    Files.writeString(
        folder.path().resolve("users"),
        "\"%s\" \"%s\"%n".formatted(login.user(), login.password()));
    Files.writeString(
        folder.path().resolve("pgbouncer.ini"),
        """
        [databases]
        %s = host=%s port=%d connect_query='SET search_path = %s; %s'
        [pgbouncer]
        listen_addr = %2$s
        listen_port = %d
        unix_socket_dir =
        pidfile = pid
        auth_type = md5
        auth_file = users
        pool_mode = transaction
        default_pool_size = %d
        server_round_robin = 1
        ignore_startup_parameters = search_path, extra_float_digits
        """
            .formatted(login.database(), Login.HOST, target, db.name(), onConnect, port, size));

    List<String> command = new ArrayList<>(List.of(program.toString(), "pgbouncer.ini"));
    if (ServerFolder.runningAsRoot()) {
      folder.run(List.of("chown", "-R", "nobody", folder.path().toString()));
      command.add("--user=nobody");
    }
    folder.serve(command, db.urlAt(port, "prepareThreshold=0")).close();
  }

  public int port() {
    return port;
  }

  @Override
  public void close() throws IOException {
    ProcessHandle.of(Long.parseLong(Files.readString(processFile).strip()))
        .ifPresent(ProcessHandle::destroyForcibly);
  }
}
