package dev.winnow.it.rejects;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.WinnowScope;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Jvm;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to the reject file, no record is lost and none is shown to everyone. */
class RejectFileTest extends ReplayFixture {
  private static final String FRAGMENT = "{\"format\":2,\"kind\":\"INV";

  RejectFileTest() {
    super(new Setup(Database.H2));
  }

  @BeforeEach
  void createTable() {
    create("t (id INT PRIMARY KEY, n INT CHECK (n > 0))");
  }

  @Test
  void aRecordIsNotGluedToAnotherWritersFragment() throws SQLException, IOException {
    Connection load = open("");
    insert(load, "t", 1, 0);
    Files.writeString(rejectFile, FRAGMENT, APPEND);
    insert(load, "t", 2, 0);
    load.commit();

    assertThat(Files.readAllLines(rejectFile)).hasSize(3).contains(FRAGMENT);
    assertThat(summary()).startsWith("2 records").doesNotContain("passes over");
  }

  /** The other writer seems alive, as the file grows, and then fails. */
  @Test
  void norToOneThatIsTornAtTheLastMoment() throws Exception {
    Connection load = open("");
    insert(load, "t", 1, 0);
    Files.writeString(rejectFile, FRAGMENT, APPEND);
    FutureTask<Path> tear =
        new FutureTask<>(
            () -> {
              Thread.sleep(100);
              return Files.writeString(rejectFile, "ALID", APPEND);
            });
    new Thread(tear).start();
    batch(load, "t", row(2, 0), row(3, 0));
    tear.get();
    load.commit();

    assertThat(summary()).startsWith("3 records").doesNotContain("passes over");
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "renamed", "saved by an editor"})
  void theRecordsOfAnOpenTransactionFollowThePath(String fate) throws SQLException, IOException {
    insert(openAutoCommit(""), "t", 9, 0);
    Connection load = open("");
    batch(load, "t", row(1, 0), row(2, 1), row(3, 0));
    List<String> lines = Files.readAllLines(rejectFile);
    if (fate.equals("deleted")) {
      Files.delete(rejectFile);
    } else {
      Files.move(rejectFile, rejectFile.resolveSibling("older.jsonl"));
    }
    if (fate.contains("editor")) {
      Files.write(rejectFile, lines.subList(1, 3));
    }
    load.commit();

    assertThat(ids("t")).containsExactly(2);
    assertThat(rejected()).containsExactly("INVALID t 1", "INVALID t 3");
    assertThat(summary()).doesNotContain("passes over");
    assertThat(mode(rejectFile)).isEqualTo("rw-------");
  }

  @Test
  void aTransactionWhoseRecordsWereErasedCannotCommit() throws SQLException, IOException {
    Connection load = open("");
    batch(load, "t", row(1, 0), row(2, 1));
    Files.write(rejectFile, new byte[0]);
    batch(openAutoCommit(""), "t", row(3, 0), row(4, 0));

    assertThat(failure("WN004", load::commit).getMessage()).contains("were removed", "Roll back");
    failure("WN004", load::commit);
    load.rollback();
    assertThat(ids("t")).isEmpty();

    batch(load, "t", row(1, 0), row(2, 1));
    load.commit();
    assertThat(ids("t")).containsExactly(2);
    assertThat(rejects()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({"rw-r--r--, rw-------", "rw-r-----, rw-r-----"})
  void anExistingFileIsMadePrivateIfEveryoneCanReadIt(String before, String after)
      throws SQLException, IOException {
    Files.setPosixFilePermissions(
        Files.createFile(rejectFile), PosixFilePermissions.fromString(before));

    insert(openAutoCommit(""), "t", 1, 0);

    assertThat(mode(rejectFile)).isEqualTo(after);
    assertThat(rejects()).hasSize(1);
  }

  @Test
  void aFileMadeThroughADanglingLinkIsPrivate() throws SQLException, IOException {
    Path target = rejectFile.resolveSibling("target.jsonl");
    Files.createSymbolicLink(rejectFile, target);

    insert(openAutoCommit(""), "t", 1, 0);

    assertThat(mode(target)).isEqualTo("rw-------");
    assertThat(read(target)).hasSize(1);
  }

  @Test
  void filesMadeWhileOthersAreRenamedArePrivateAndLackNothing() throws Exception {
    int rows = 200;
    Connection load = openAutoCommit("");
    FutureTask<Integer> loader =
        new FutureTask<>(
            () -> {
              for (int id = 0; id < rows; id++) {
                insert(load, "t", id, 0);
              }
              return rows;
            });
    new Thread(loader).start();
    List<Path> files = new ArrayList<>();
    for (boolean last = false; !last; Thread.sleep(2)) {
      last = loader.isDone();
      if (Files.exists(rejectFile)) {
        files.add(Files.move(rejectFile, rejectFile.resolveSibling("older-" + files.size())));
      }
    }
    loader.get();

    Set<String> committed = new HashSet<>();
    for (Path file : files) {
      assertThat(mode(file)).isEqualTo("rw-------");
      read(file).stream()
          .filter(reject -> reject.get("commit_status").asText().equals("committed"))
          .forEach(reject -> committed.add(reject.get("id").asText()));
    }
    assertThat(committed).hasSize(rows);
  }

  @Test
  void anInterruptedThreadStillStoresItsRejects() throws SQLException {
    Connection load = open("");
    Thread.currentThread().interrupt();
    try {
      insert(load, "t", 1, 0);
      load.commit();
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }

    assertThat(summary()).startsWith("1 record").doesNotContain("passes over");
  }

  @Test
  void aStopDoesNotAbandonAnEarlierBorrowersRecords() throws SQLException {
    Connection pooled = openAutoCommit("stopOnErrors=1");
    insert(pooled, "t", 1, 0);
    pooled.endRequest();
    pooled.beginRequest();
    insert(pooled, "t", 2, 0);
    stop(() -> insert(pooled, "t", 3, 0));

    assertThat(rejects())
        .map(reject -> reject.get("commit_status").asText())
        .containsExactly("committed", "abandoned", "tentative");
  }

  @Test
  void aCommitReachesTheRecordsOfAScopeThatHasEnded() throws SQLException {
    Path own = rejectFile.resolveSibling("import.jsonl");
    WinnowConnection load = open("");
    insert(load, "t", 1, 0);
    try (WinnowScope scope = load.scope(Map.of("job", "import", "rejectFile", own.toString()))) {
      insert(load, "t", 2, 0);
    }
    insert(load, "t", 3, 0);
    load.commit();

    assertThat(Stream.concat(rejects().stream(), read(own).stream()))
        .map(reject -> reject.get("commit_status").asText() + " " + reject.path("job").asText())
        .containsExactly("committed ", "committed ", "committed import");
  }

  @Test
  void theRecordsOfAKilledProcessArePassedOver() throws Exception {
    try (TestDatabase file = Database.SQLITE.create()) {
      file.execute("CREATE TABLE t (n INT CHECK (n > 0))");
      Jvm.outputOf(
          Jvm.start(Killed.class, file.winnowUrl("stopOnErrors=0&rejectFile=" + rejectFile)));
      edit(rejectFile, "(\"n\"):-", "$1:");

      assertThat(
              Run.of(List.of("rejects", "replay", rejectFile.toString(), "--url", file.url()))
                  .done()
                  .out())
          .contains("1  of work that did not commit");
      assertThat(file.rows("SELECT n FROM t")).containsExactly("1");
    }
  }

  private String summary() {
    return rejects("summary", rejectFile.toString()).done().out();
  }

  /** Commits one reject, and dies with another. */
  public static final class Killed {
    public static void main(String[] url) throws SQLException {
      Connection load = DriverManager.getConnection(url[0]);
      load.setAutoCommit(false);
      insert(load, "t", -1);
      load.commit();
      insert(load, "t", -2);
      Runtime.getRuntime().halt(0);
    }

    private Killed() {}
  }
}
