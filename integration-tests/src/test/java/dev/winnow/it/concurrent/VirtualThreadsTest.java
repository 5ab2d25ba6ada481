package dev.winnow.it.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Loads on virtual threads, in the JDK that {@code WINNOW_JAVA25_HOME} names, while the flight
 * recorder watches for pinning.
 */
public class VirtualThreadsTest {
  private static final int THREADS = 16;

  /** Blocking in a class initialiser pins, which shows that the recorder would notice. */
  private static final class PlantedPin {
    static {
      LockSupport.parkNanos(1_000_000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void noThreadIsPinned(Database kind, @TempDir Path folder)
      throws IOException, InterruptedException {
    String home = System.getenv("WINNOW_JAVA25_HOME");
    assumeTrue(
        home != null || Boolean.getBoolean("winnow.requireServers"),
        "WINNOW_JAVA25_HOME is not set");
    assertThat(home).as("WINNOW_JAVA25_HOME").isNotNull();
    try (TestDatabase db = kind.create()) {
      db.execute(ConcurrentLoaders.TABLE);
      // Under REPEATABLE READ, InnoDB keeps gap locks for a batch that is rolled back, and loaders
      // deadlock.
      String isolation = kind == Database.MYSQL ? "sessionVariables=transaction_isolation=1&" : "";
      String url =
          db.winnowUrl(isolation + "warnings=true&rejectFile=" + folder.resolve("rejects.jsonl"));

      String output =
          Jvm.outputOf(
              Jvm.start(
                  home, VirtualThreadsTest.class, url, folder.resolve("pins.jfr").toString()));

      assertThat(output.lines().filter(line -> line.startsWith("Pinned")))
          .singleElement()
          .asString()
          .contains("PlantedPin");
      assertThat(db.rows("SELECT COUNT(*) FROM t"))
          .containsExactly("" + (THREADS + 1) * ConcurrentLoaders.ROWS_EACH / 2);
    }
  }

  /** Takes the URL and a file for the recording, and prints a line for each pinning. */
  public static void main(String[] arguments) throws Exception {
    // Classes are initialised first: waiting for that pins a thread in any program.
    ConcurrentLoaders.run(virtualThreads(), arguments[0], 0, 1);
    Path file = Path.of(arguments[1]);
    try (Recording recording = new Recording()) {
      recording.enable("jdk.VirtualThreadPinned").withoutThreshold().withStackTrace();
      recording.start();
      ExecutorService threads = virtualThreads();
      threads.submit(PlantedPin::new).get();
      ConcurrentLoaders.run(threads, arguments[0], 1, THREADS);
      recording.dump(file);
    }
    for (RecordedEvent pin : RecordingFile.readAllEvents(file)) {
      System.out.println(
          "Pinned in "
              + pin.getStackTrace().getFrames().stream()
                  .map(frame -> frame.getMethod().getType().getName())
                  .distinct()
                  .toList());
    }
  }

  private static ExecutorService virtualThreads() throws ReflectiveOperationException {
    return (ExecutorService)
        Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }
}
