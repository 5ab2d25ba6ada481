package dev.winnow.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.manual.Page.Block;
import dev.winnow.it.servers.ClientProgram;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.Login;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Runs the commands of the other pages, beside the tutorial's files. Only the addresses and
 * accounts of servers are changed.
 */
class GuidesTest {
  /** What a page's commands leave in the database, as a query for the count of its rows. */
  record Guide(String page, String rows, int count) {
    String query() {
      return "SELECT COUNT(*) FROM " + rows;
    }
  }

  static final List<Guide> ON_H2 =
      List.of(
          new Guide("docs/guides/mending.md", "claim_lines", 3),
          new Guide("docs/guides/plans.md", "totals WHERE amount = 84.5", 1),
          new Guide("docs/reference/plans.md", "claims", 0));

  static final List<Guide> ON_SERVERS =
      List.of(
          new Guide("README.md", "claim_lines, products", 3 * 2),
          new Guide("docs/guides/files.md", "members LEFT JOIN claims ON true", 1),
          new Guide("docs/guides/restarts.md", "claim_lines, winnow_checkpoints", 3),
          new Guide("docs/guides/other-languages.md", "claim_lines", 3),
          new Guide("docs/guides/proxy.md", "claims", 0));

  @TempDir Path scratch;
  private Path folder;

  @BeforeEach
  void makeTheTutorialsFiles() throws Exception {
    folder = Files.createDirectory(scratch.resolve("work"));
    new Shell(folder, Files.createDirectory(scratch.resolve("files")), Map.of())
        .run(
            Page.of(TutorialTest.PAGE).blocks().stream()
                .filter(block -> block.text().contains("<<'END'"))
                .toList());
  }

  @ParameterizedTest
  @FieldSource("ON_H2")
  void theCommandsWorkWithoutAServer(Guide guide) throws Exception {
    shell(Map.of()).run(blocks(guide, text -> text));

    String file = Files.exists(folder.resolve("claims.mv.db")) ? "claims" : "winnow";
    try (var connection = DriverManager.getConnection("jdbc:h2:" + folder.resolve(file));
        var result = connection.createStatement().executeQuery(guide.query())) {
      result.next();
      assertThat(result.getInt(1)).isEqualTo(guide.count());
    }
  }

  @ParameterizedTest
  @FieldSource("ON_SERVERS")
  void theCommandsWorkOnServers(Guide guide) throws Exception {
    try (TestDatabase claims = Database.POSTGRESQL.create();
        TestDatabase old = Database.MYSQL.create()) {
      claims.execute(
          Files.readString(folder.resolve("schema.sql")),
          "CREATE TABLE products (id INT PRIMARY KEY)");
      old.execute("CREATE TABLE members (id INT PRIMARY KEY)", "INSERT INTO members VALUES (1)");
      Files.writeString(folder.resolve("products.csv"), "id\n1\n1\n2\n");
      for (String file : List.of("claims.csv", "claim_lines.csv")) {
        Files.copy(folder.resolve("monday").resolve(file), folder.resolve(file));
      }
      Login login = claims.login();
      String port = freePort();

      shell(
              Map.of(
                  "WINNOW_PASSWORD", login.password(),
                  "WINNOW_FROM_PASSWORD", old.login().password(),
                  "PGUSER", login.user(),
                  "PGPASSWORD", login.password(),
                  "PGOPTIONS", "-c search_path=" + claims.name()))
          .withOnPath(ClientProgram.ofPostgres("psql"))
          .run(
              blocks(
                  guide,
                  text ->
                      text.replace("5433", port)
                          .replace("metrics=9090", "metrics=0")
                          .replace("localhost:5432", Login.HOST + ":" + login.port())
                          .replace("jdbc:postgresql://localhost/claims", "'" + claims.url() + "'")
                          .replace("jdbc:mysql://localhost/old", "'" + old.url() + "'")
                          .replace("--user etl", "--user " + login.user())
                          .replace("--from-user etl", "--from-user " + old.login().user())
                          .replace("-d claims", "-d " + login.database())));

      assertThat(claims.rows(guide.query())).containsExactly(String.valueOf(guide.count()));
    }
  }

  private Shell shell(Map<String, String> environment) throws IOException {
    return new Shell(folder, scratch, environment)
        .withOnPath(Shell.launcherIn(scratch.resolve("bin")));
  }

  /** Whether this test takes the block, if it runs its page. */
  static boolean takes(Block block) {
    return block.file() != null || (block.isShell() && !block.text().startsWith("./winnow"));
  }

  private static List<Block> blocks(Guide guide, UnaryOperator<String> here) throws IOException {
    List<Block> blocks = new ArrayList<>();
    for (Block block : Page.of(guide.page()).blocks()) {
      if (takes(block)) {
        blocks.add(
            new Block(block.language(), block.file(), here.apply(block.text()), block.output()));
      }
    }
    assertThat(blocks).isNotEmpty();
    return blocks;
  }

  private static String freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return String.valueOf(socket.getLocalPort());
    }
  }
}
