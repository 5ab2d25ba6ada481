package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.rejects.source.RejectFileSource;
import dev.winnow.cli.rejects.source.RejectSource;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.RejectFile;
import dev.winnow.internal.reject.RotatedFiles;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Jvm;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A reject file rotates at its size, takes no more at its cap, and is read as one. */
@Timeout(60)
class RotationTest extends ReplayFixture {
  private static final String SMALL = "rejectFileSize=1KB";

  RotationTest() {
    super(new Setup(Database.H2));
  }

  @BeforeEach
  void createTable() {
    create("t (id INT PRIMARY KEY, n INT CONSTRAINT positive CHECK (n > 0))");
  }

  /** The first transaction spans more files than it holds open. */
  @Test
  void eachRecordIsStoredOnceWithTheStatusOfItsTransaction() throws Exception {
    Connection kept = open(SMALL);
    Connection undone = open(SMALL);
    insert(undone, "t", 0, 0);
    batch(kept, "t", bad(1, 60));
    insert(undone, "t", 61, 0);
    undone.rollback();
    kept.commit();

    assertThat(rotated()).hasSizeGreaterThan(16);
    assertThat(stored()).map(r -> r.at("/row/ID").asInt()).isEqualTo(range(0, 61));
    assertThat(statuses().subList(1, 61)).containsOnly("committed");
    assertThat(List.of(statuses().get(0), statuses().get(61))).containsOnly("tentative");
    for (Path file : rotated()) {
      assertThat(Files.size(file)).isBetween(1L << 10, 2L << 10);
      assertThat(mode(file)).isEqualTo("rw-------");
    }
  }

  @Test
  void aStopAbandonsItsLoadsRecordsInRotatedFiles() throws Exception {
    batch(openAutoCommit(SMALL), "t", bad(1, 2));
    Connection load = openAutoCommit(SMALL + "&stopOnErrors=10");
    batch(load, "t", bad(3, 7));
    batch(load, "t", bad(8, 12));
    stop(() -> insert(load, "t", 13, 0));
    assertThat(statuses().subList(0, 2)).containsOnly("committed");
    assertThat(statuses().subList(2, 12)).containsOnly("abandoned");
  }

  @Test
  void recordsOfAnOpenTransactionOutliveTheRemovalOfRotatedFiles() throws Exception {
    Connection load = open(SMALL);
    batch(load, "t", bad(1, 10));
    for (Path file : rotated()) {
      Files.delete(file);
    }
    load.commit();
    assertThat(statuses()).hasSize(10).containsOnly("committed");
  }

  @Test
  void atTheCapOnlyDirtyLoadsFailUntilFilesAreMovedAway() throws Exception {
    Connection load = open(SMALL + "&rejectFileCap=8KB");
    assertThat(failure("WN004", () -> batch(load, "t", bad(1, 50))).getMessage())
        .contains("rejectFileCap, 8192 bytes", "Move rotated files");
    load.rollback();
    List<JsonNode> before = stored();
    assertThat(before.get(0).at("/row/ID").asInt()).isOne();

    batch(load, "t", row(100, 1), row(101, 1));
    load.commit();
    failure("WN004", () -> batch(load, "t", row(102, 1), row(103, 0)));
    load.rollback();
    assertThat(stored()).isEqualTo(before);

    Path archive = Files.createDirectory(rejectFile.resolveSibling("archive"));
    for (Path file : rotated()) {
      Files.move(file, archive.resolve(file.getFileName()));
    }
    batch(load, "t", row(102, 1), row(103, 0));
    load.commit();
    assertThat(ids("t")).containsExactly(100, 101, 102);
  }

  @Test
  void aLinkStaysAndItsGroupMayStillRead() throws Exception {
    Path target = Files.createDirectory(rejectFile.resolveSibling("disk")).resolve("rejects.log");
    Files.setPosixFilePermissions(
        Files.createFile(target), PosixFilePermissions.fromString("rw-r-----"));
    Files.createSymbolicLink(rejectFile, target);
    batch(openAutoCommit(SMALL), "t", bad(1, 10));
    assertThat(rejectFile).isSymbolicLink();
    assertThat(rotated()).isNotEmpty().allMatch(file -> file.startsWith(target.getParent()));
    assertThat(mode(target)).isEqualTo("rw-r-----");
    assertThat(mode(target.resolveSibling(".rejects.log.lock"))).isEqualTo("rw-r-----");
    assertThat(command("summary")).startsWith("10 records");
  }

  @Test
  void theCommandsReadAllFilesAsOne() throws Exception {
    batch(openAutoCommit(SMALL), "t", bad(1, 10));
    String oldest = rotated().get(0).toString();
    assertThat(command("list")).contains("line 1 of " + rotated().get(0).getFileName());
    assertThat(rejects("export", rejectFile.toString(), "--output", oldest).err())
        .contains("the reject file itself");
    rejects("dismiss", oldest, "--id", stored().get(0).get("id").asText()).done();
    // As after a crash in the middle of a rotation.
    Files.move(
        rejectFile,
        rejectFile.resolveSibling(
            rotated().get(0).getFileName().toString().replaceFirst("\\.\\d{4}", ".2999")));
    assertThat(command("summary")).startsWith("9 records");

    db.execute("ALTER TABLE t DROP CONSTRAINT positive");
    rejects("replay", rejectFile.toString()).done();
    assertThat(ids("t")).isEqualTo(range(2, 10));
    assertThat(command("summary")).doesNotContain("INVALID");
  }

  @Test
  void aReaderMissesAndRepeatsNothingWhileAWriterRotates() throws Exception {
    Connection load = openAutoCommit(SMALL);
    insert(load, "t", 1, 0);
    FutureTask<Void> writer =
        new FutureTask<>(
            () -> {
              for (int id = 2; id <= 300; id++) {
                insert(load, "t", id, 0);
              }
              return null;
            });
    new Thread(writer).start();
    List<Integer> seen = new ArrayList<>();
    for (boolean last = false; !last; ) {
      last = writer.isDone();
      seen.clear();
      new RejectFileSource(rejectFile, Options.of(Map.of()).errorFields())
          .read(
              new RejectSource.Reader() {
                @Override
                public void record(StoredReject reject) {
                  seen.add(reject.row().get("ID").asInt());
                }

                @Override
                public void unreadable(String complaint, byte[] halfWritten) {}
              });
      assertThat(seen).isEqualTo(range(1, seen.size()));
    }
    writer.get();
    assertThat(seen).hasSize(300);
  }

  @Test
  void aPipeIsRefusedUnlessAProgramHasItsOtherEnd() throws Exception {
    Jvm.outputOf(new ProcessBuilder("mkfifo", rejectFile.toString()).start());
    Connection load = open("");
    assertThat(failure("WN004", () -> insert(load, "t", 1, 0)).getMessage())
        .contains("a pipe that no program reads");
    load.rollback();
    assertThat(rejects("summary", rejectFile.toString()).err())
        .contains("a pipe that no program writes to");

    FutureTask<String> reader = new FutureTask<>(() -> command("summary"));
    new Thread(reader).start();
    batch(load, "t", row(1, 0), row(2, 1));
    load.commit();
    assertThat(reader.get()).startsWith("1 record");
    assertThat(ids("t")).containsExactly(2);
  }

  @Test
  void longRecordsOfSeveralWritersStayWholeInAPipe() throws Exception {
    create("notes (note VARCHAR(9))");
    Jvm.outputOf(new ProcessBuilder("mkfifo", rejectFile.toString()).start());
    FutureTask<String> reader = new FutureTask<>(() -> command("summary"));
    List<Connection> loads = List.of(open(""), open(""), open(""));
    new Thread(reader).start();
    List<FutureTask<Void>> writers = new ArrayList<>();
    for (Connection load : loads) {
      writers.add(
          new FutureTask<>(
              () -> {
                for (int i = 0; i < 30; i++) {
                  insert(load, "notes", "x".repeat(100_000));
                }
                return null;
              }));
    }
    writers.forEach(writer -> new Thread(writer).start());
    for (FutureTask<Void> writer : writers) {
      writer.get();
    }
    for (Connection load : loads) {
      load.rollback();
    }

    assertThat(reader.get()).startsWith("90 records");
  }

  /** As /dev/stdout is, in a process whose output goes to a file. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aFileBehindADescriptorIsHealthyAndHasRoom() throws Exception {
    try (OutputStream unused = Files.newOutputStream(rejectFile);
        Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      Path real = rejectFile.toRealPath();
      Path own = descriptors.filter(each -> real.equals(target(each))).findAny().orElseThrow();
      RejectFile file = new RejectFile(own, Options.of(Map.of()));

      file.check();
      assertThat(file.room()).isPositive();
    }
  }

  private static Path target(Path link) {
    try {
      return link.toRealPath();
    } catch (IOException closedOrNoFile) {
      return link;
    }
  }

  private String command(String name) {
    return rejects(name, rejectFile.toString()).done().out();
  }

  private List<Path> rotated() throws IOException {
    return new RotatedFiles(rejectFile).list();
  }

  private List<JsonNode> stored() throws IOException {
    return Stream.concat(rotated().stream(), Stream.of(rejectFile))
        .flatMap(file -> read(file).stream())
        .toList();
  }

  private List<String> statuses() throws IOException {
    return stored().stream().map(reject -> reject.get("commit_status").asText()).toList();
  }

  private static List<Integer> range(int first, int last) {
    return IntStream.rangeClosed(first, last).boxed().toList();
  }

  private static Object[][] bad(int first, int last) {
    return range(first, last).stream().map(id -> row(id, 0)).toArray(Object[][]::new);
  }
}
