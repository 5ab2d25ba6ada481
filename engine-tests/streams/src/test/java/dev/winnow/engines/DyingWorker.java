package dev.winnow.engines;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A process that loads the dirty feed's orders with Debezium, and dies with its task running. */
final class DyingWorker {
  private DyingWorker() {}

  /** The process gets this JVM's options, and so its agent. */
  static void loadOrders(Map<String, String> settings, Path folder)
      throws IOException, InterruptedException {
    Path file = folder.resolve("settings.json");
    Path log = folder.resolve("worker.log");
    new ObjectMapper().writeValue(file.toFile(), settings);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            DyingWorker.class.getName(),
            file.toString()));
    Process worker =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      assertThat(worker.waitFor()).as(Files.readString(log)).isZero();
    } finally {
      worker.destroyForcibly();
    }
  }

  public static void main(String[] arguments) throws Exception {
    Map<String, String> settings =
        new ObjectMapper().readValue(Path.of(arguments[0]).toFile(), new TypeReference<>() {});
    Feed feed = Feed.dirty();
    new DebeziumTask(settings).deliver(feed, 0, feed.orders().size());
    Runtime.getRuntime().halt(0);
  }
}
