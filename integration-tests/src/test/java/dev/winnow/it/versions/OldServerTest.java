package dev.winnow.it.versions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each front turns away a real server that gives an older version than its own. */
class OldServerTest {
  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, (?<=server_version\\x00)\\d\\d, 11, PostgreSQL 11., PostgreSQL 12 or later",
    "MARIADB, \\d\\d\\.\\d(?=\\d?\\.\\d+-MariaDB), 09.9, 09.9, MariaDB 10.2 or later"
  })
  void everyFrontRefusesByName(
      Database kind, String number, String older, String named, String least, @TempDir Path folder)
      throws Exception {
    try (TestDatabase db = kind.create();
        ServerSocket relay = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      db.execute("CREATE TABLE t (id INT)");
      start(() -> relay(relay, db.login().port(), number, older));
      String url = db.urlAt(relay.getLocalPort(), "");
      Path file = Files.writeString(folder.resolve("t.csv"), "id\n1\n");

      assertThat(
              Cases.failure(
                      "WN003",
                      () -> DriverManager.getConnection(url.replace("jdbc:", "jdbc:winnow:")))
                  .getMessage())
          .contains(named, least);

      StringWriter err = new StringWriter();
      assertThat(
              Winnow.commandLine()
                  .setErr(new PrintWriter(err))
                  .execute("load", "--url", url, "t=" + file))
          .isNotZero();
      assertThat(err.toString()).contains(named, least);

      String target = ProxiedDatabase.target(db).replaceFirst("\\d+$", "" + relay.getLocalPort());
      try (ProxiedDatabase proxied = ProxiedDatabase.before(db, "target=" + target)) {
        assertThat(Cases.failure("WN003", proxied::connect).getMessage()).contains(named, least);
      }
    }
  }

  private static void relay(ServerSocket relay, int port, String number, String older)
      throws IOException {
    while (true) {
      Socket client = relay.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
      start(() -> copy(client, server, text -> text));
      start(() -> copy(server, client, text -> text.replaceAll(number, older)));
    }
  }

  private static void copy(Socket from, Socket to, UnaryOperator<String> change)
      throws IOException {
    try (from;
        to) {
      byte[] buffer = new byte[1 << 16];
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        to.getOutputStream()
            .write(change.apply(new String(buffer, 0, length, ISO_8859_1)).getBytes(ISO_8859_1));
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void start(Work work) {
    new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException closed) {
                // That is how each of these threads ends.
              }
            })
        .start();
  }
}
