package dev.winnow.cli.rejects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.CommandRun;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A copy of the format-1 fixture for each test, and a way to run the commands on it. */
abstract class CommandCases {
  @TempDir Path folder;
  Path file;
  String out = "";
  String err = "";

  @BeforeEach
  void copyFixture() throws IOException {
    file = Files.writeString(folder.resolve("rejects.jsonl"), fixture("rejects.jsonl"));
  }

  static String fixture(String name) throws IOException {
    try (InputStream in = CommandCases.class.getResourceAsStream("/format-1/" + name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Runs {@code winnow rejects}, and gives its exit code. */
  int run(Object... arguments) {
    CommandRun run =
        CommandRun.of(Stream.concat(Stream.of("rejects"), Stream.of(arguments)).toArray());
    out = run.out();
    err = run.err();
    return run.exitCode();
  }

  /** Runs a command that must end well, and gives what it printed. */
  String done(Object... arguments) {
    int exitCode = run(arguments);
    assertThat(exitCode).as(err).isZero();
    return out;
  }

  /** Appends records of format 2: one committed, one tentative and one abandoned. */
  void addFormatTwo() throws IOException {
    try (InputStream in = CommandCases.class.getResourceAsStream("/format-2/rejects.jsonl")) {
      Files.write(file, in.readAllBytes(), StandardOpenOption.APPEND);
    }
  }

  void edit(String from, String to) throws IOException {
    assertThat(Files.readString(file)).contains(from);
    Files.writeString(file, Files.readString(file).replace(from, to));
  }
}
