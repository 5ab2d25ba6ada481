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
 * A long load uses up nothing on the server. A full disk is a clear error, after which nothing can
 * be committed.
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
  @ParameterizedTest(name = "{5}")
  @CsvSource({
    "2000, stopOnErrors=1000000, 20000, 1000, 1000000, WN004 Winnow cannot use a temporary file",
    "2000, tolerate=all, 200000, 1, 1000000, WN004 Winnow cannot use a temporary file",
    "200, stopOnErrors=1000000, 2000, 1000, 2, WN004 Winnow cannot write the reject file"
  })
  void nothingIsCommitted(
      String fileBlocks, String option, int parents, int length, int badEvery, String error)
      throws IOException, InterruptedException {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      String output = load(db, fileBlocks, "128m", option, parents, length, badEvery);

      assertThat(output).contains(error, "Then commit: WN00", "; 0 written");
      assertThat(db.rows("SELECT COUNT(*) FROM p")).containsExactly("0");
    }
  }

  @Test
  void openParentsNeedNoHeap() throws IOException, InterruptedException {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      String output =
          load(
              db,
              "unlimited",
              "32m",
              "maxErrorPercent=1&minRowsForPercent=100",
              500_000,
              1,
              1_000_000);

      assertThat(output).contains("done; 500000 written");
      assertThat(db.rows("SELECT COUNT(*) FROM p")).containsExactly("500000");
    }
  }

  /** Gives the output of a {@link ResourceLimitedLoad}. */
  private String load(
      TestDatabase db,
      String fileBlocks,
      String heap,
      String option,
      int parents,
      int length,
      int badEvery)
      throws IOException, InterruptedException {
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
                "-Xmx" + heap,
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                ResourceLimitedLoad.class.getName(),
                db.winnowUrl(option + "&rejectFile=" + folder.resolve("rejects.jsonl")),
                String.valueOf(parents),
                String.valueOf(length),
                String.valueOf(badEvery))
            .redirectErrorStream(true)
            .start();
    String output = new String(load.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(load.waitFor()).as(output).isZero();
    assertThat(temporary).isEmptyDirectory();
    return output;
  }
}
