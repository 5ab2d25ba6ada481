package dev.winnow.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A long load uses up nothing on the server. A full disk or too many keys is a clear error, after
 * which nothing can be committed.
 */
@DisabledOnOs(OS.WINDOWS)
class ScarceResourcesTest {
  @TempDir Path folder;

  /** Savepoints that were left open would each hold a lock, and fill the server's table of them. */
  @Test
  void savepointsDoNotExhaustPostgresSharedMemory() throws SQLException {
    int parents = 25_000;
    String options = "stopOnErrors=1000000&rejectFile=" + folder.resolve("rejects.jsonl");
    try (TestDatabase db = Database.POSTGRESQL.create();
        Connection connection = db.winnow(options);
        PreparedStatement parent = connection.prepareStatement("INSERT INTO p VALUES (?)");
        PreparedStatement child = connection.prepareStatement("INSERT INTO c VALUES (?, 0)")) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY)",
          "CREATE TABLE c (pid INT REFERENCES p, qty INT CHECK (qty > 0))");
      connection.setAutoCommit(false);
      for (int id = 1; id <= parents; id++) {
        parent.setInt(1, id);
        parent.executeUpdate();
        child.setInt(1, id);
        child.executeUpdate();
      }

      String locks =
          "SELECT COUNT(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'transactionid'";
      assertThat(Cases.numbers(connection, locks).get(0)).isLessThan(5);
      connection.commit();
      assertThat(db.rows("SELECT COUNT(*) FROM p")).containsExactly(String.valueOf(parents));
      assertThat(db.rows("SELECT pid FROM c")).isEmpty();
    }
  }

  /** Past the limit on a file's size, writes fail as they do on a full disk. */
  @ParameterizedTest(name = "{4}")
  @CsvSource({
    "2000, 20000, 1000, 1000000, WN004 Winnow cannot use a temporary file",
    "200, 2000, 1000, 2, WN004 Winnow cannot write the reject file",
    "unlimited, 200000, 1, 1000000, WN006 This transaction has more than"
  })
  void nothingIsCommitted(
      String fileBlocks, String parents, String length, String badEvery, String error)
      throws IOException, InterruptedException {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY CHECK (id > 0), s TEXT)",
          "CREATE TABLE c (pid INT REFERENCES p)");
      Path temporary = Files.createDirectory(folder.resolve("tmp"));
      Process load =
          new ProcessBuilder(
                  "sh",
                  "-c",
                  "ulimit -f \"$0\" && exec \"$@\"",
                  fileBlocks,
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  length.equals("1") ? "-Xmx32m" : "-Xmx128m",
                  "-XX:-UsePerfData",
                  "-Djava.io.tmpdir=" + temporary,
                  "-cp",
                  System.getProperty("java.class.path"),
                  ResourceLimitedLoad.class.getName(),
                  db.winnowUrl(
                      "stopOnErrors=1000000&rejectFile=" + folder.resolve("rejects.jsonl")),
                  parents,
                  length,
                  badEvery)
              .redirectErrorStream(true)
              .start();

      String output = new String(load.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

      assertThat(load.waitFor()).as(output).isZero();
      assertThat(output).contains(error, "Then commit: WN00", "; 0 written");
      assertThat(db.rows("SELECT COUNT(*) FROM p")).containsExactly("0");
      assertThat(temporary).isEmptyDirectory();
    }
  }
}
