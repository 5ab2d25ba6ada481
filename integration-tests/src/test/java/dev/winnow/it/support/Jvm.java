package dev.winnow.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts another Java process on the tests' class path. */
public final class Jvm {
  private Jvm() {}

  public static Process start(Class<?> main, String... arguments) throws IOException {
    return start(System.getProperty("java.home"), main, arguments);
  }

  public static Process start(String javaHome, Class<?> main, String... arguments)
      throws IOException {
    return builder(javaHome, main, arguments).start();
  }

  public static ProcessBuilder builder(String javaHome, Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(javaHome, "bin", "java").toString(),
                // These processes are too short-lived for the optimising compiler to pay.
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  /** All that a process prints, once it has ended well. */
  public static String outputOf(Process process) throws IOException, InterruptedException {
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
