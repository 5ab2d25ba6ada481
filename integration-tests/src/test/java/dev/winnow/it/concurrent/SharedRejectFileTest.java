package dev.winnow.it.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.internal.reject.RotatedFiles;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Many writers on one reject file, which rotates, leave whole lines, and lose none. */
class SharedRejectFileTest extends Cases {
  SharedRejectFileTest() {
    super(new Setup(Database.POSTGRESQL));
  }

  @BeforeEach
  void createTable() {
    db.execute(ConcurrentLoaders.TABLE);
  }

  @Test
  void thirtyTwoThreads() throws Exception {
    ConcurrentLoaders.run(Executors.newFixedThreadPool(32), url(), 0, 32);

    assertEveryRowIsAccountedFor(32);
  }

  @Test
  void twoProcesses() throws IOException, InterruptedException {
    List<Process> processes =
        List.of(
            Jvm.start(ConcurrentLoaders.class, url(), "0", "8"),
            Jvm.start(ConcurrentLoaders.class, url(), "8", "8"));
    for (Process process : processes) {
      assertThat(process.getInputStream().read()).isPositive();
    }
    for (Process process : processes) {
      process.getOutputStream().close();
    }
    for (Process process : processes) {
      Jvm.outputOf(process);
    }

    assertEveryRowIsAccountedFor(16);
  }

  private String url() {
    return db.winnowUrl("rejectFileSize=300KB&rejectFile=" + rejectFile);
  }

  private void assertEveryRowIsAccountedFor(int workers) throws IOException {
    int half = workers * ConcurrentLoaders.ROWS_EACH / 2;
    List<Integer> recorded = new ArrayList<>();
    List<JsonNode> all = new ArrayList<>();
    for (Path file : new RotatedFiles(rejectFile).list()) {
      assertThat(Files.size(file)).isGreaterThanOrEqualTo(300 << 10);
      for (String line : Files.readAllLines(file)) {
        if (!line.isEmpty()) {
          all.add(new ObjectMapper().readTree(line));
        }
      }
    }
    assertThat(all).isNotEmpty();
    all.addAll(rejects());
    for (JsonNode reject : all) {
      assertThat(reject.get("commit_status").asText()).isEqualTo("committed");
      int id = reject.get("row").get("id").asInt();
      assertThat(reject.get("row").get("filler").asText()).isEqualTo(ConcurrentLoaders.filler(id));
      recorded.add(id);
    }
    assertThat(recorded.stream().sorted().toList())
        .isEqualTo(IntStream.range(0, half).mapToObj(i -> 2 * i + 1).toList());
    assertThat(ids("t")).hasSize(half);
  }
}
