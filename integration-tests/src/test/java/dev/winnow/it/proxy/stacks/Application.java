package dev.winnow.it.proxy.stacks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A stack's running program. It serves many tests, since a framework is slow to start, and connects
 * anew for each job.
 */
final class Application implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int PATIENCE_SECONDS = 120;

  private final Process process;
  private final Path log;
  private final Writer jobs;
  private final BufferedReader answers;

  Application(Stack stack) {
    ProcessBuilder program = stack.program();
    try {
      log = Files.createTempFile("winnow-stack-", ".log");
      process = program.redirectError(log.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    jobs = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** An object with the job's {@code result}, or the {@code error} that the framework raised. */
  JsonNode run(String url, String job, List<Object> arguments) {
    CompletableFuture<Void> watchdog =
        CompletableFuture.runAsync(
            this::kill, CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS));
    try {
      jobs.write(
          JSON.writeValueAsString(Map.of("url", url, "job", job, "arguments", arguments)) + "\n");
      jobs.flush();
      String answer = answers.readLine();
      assertThat(answer)
          .as("the answer to %s. The program printed:%n%s", job, Files.readString(log))
          .isNotNull();
      return JSON.readTree(answer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      watchdog.cancel(false);
    }
  }

  private void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  @Override
  public void close() throws IOException {
    try {
      jobs.close();
      process.onExit().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    } finally {
      kill();
      Files.delete(log);
    }
  }
}
