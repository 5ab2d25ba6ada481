package dev.winnow.it.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A program that has run to its end.
 *
 * @param output both of its streams, one character to a byte, since a dump need not be UTF-8
 */
record ProcessResult(int exitCode, String output) {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  static ProcessResult run(List<String> command, Map<String, String> environment, byte[] input)
      throws IOException {
    Path in = Files.write(Files.createTempFile("winnow-client-", ".in"), input);
    Path out = Files.createTempFile("winnow-client-", ".out");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(in.toFile())
            .redirectErrorStream(true)
            .redirectOutput(out.toFile());
    builder.environment().putAll(Map.of("TZ", "UTC", "LC_ALL", "C.UTF-8"));
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      String output = Files.readString(out, StandardCharsets.ISO_8859_1);
      assertThat(ended).as("%s ends. So far it printed:%n%s", command.get(0), output).isTrue();
      return new ProcessResult(process.exitValue(), output);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    } finally {
      process.destroyForcibly();
      Files.delete(in);
      Files.delete(out);
    }
  }

  /** The output of a program that must have ended well. */
  String succeeded() {
    assertThat(exitCode).as(output).isZero();
    return output;
  }
}
