package dev.winnow.it.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowDriver;
import dev.winnow.it.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When the checkout's launcher builds. Scripts stand in for Maven and Java, and note each call. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  private static final String BUILD =
      """
      mkdir building || exit 1
      echo >>builds
      sleep 0.3
      mkdir -p cli/target
      echo >cli/target/libraries.txt
      rmdir building
      """;

  @TempDir Path folder;
  private Path checkout;
  private Path tools;

  @BeforeEach
  void makeACheckout() throws IOException {
    checkout = folder.resolve("a checkout");
    for (String module : List.of("driver", "proxy-server", "cli")) {
      Files.createDirectories(checkout.resolve(module + "/src/main"));
      Files.createFile(checkout.resolve(module + "/pom.xml"));
    }
    Files.createFile(checkout.resolve("pom.xml"));
    Files.createDirectory(checkout.resolve("cli/src/archive"));
    for (String script : List.of("winnow", "cli/src/archive/winnow")) {
      Files.copy(
          Path.of("..", script), checkout.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
    }
    tools = Files.createDirectory(folder.resolve("tools"));
    for (String tool : List.of("dirname", "readlink", "find", "mkdir", "rmdir", "rm", "sleep")) {
      provide(tool);
    }
    script("java", "test -f cli/target/libraries.txt && echo ran");
  }

  /** Linux has flock, and macOS has perl. */
  @ParameterizedTest
  @ValueSource(strings = {"flock", "perl"})
  void firstRunsAtOnceShareOneBuild(String locker) throws Exception {
    provide(locker);
    script("mvn", BUILD);

    List<Process> runs = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      runs.add(start(checkout));
    }

    for (Process run : runs) {
      assertThat(Jvm.outputOf(run)).endsWith("ran\n");
    }
    assertThat(checkout.resolve("builds")).content().hasLineCount(1);
  }

  @Test
  void itBuildsAgainAfterAKilledBuildOrAnEdit() throws Exception {
    provide("perl");
    script("mvn", "kill -KILL $PPID $$");
    assertThat(start(checkout).waitFor()).isNotZero();

    script("mvn", BUILD);
    assertThat(Jvm.outputOf(start(checkout))).isEqualTo("Building Winnow...\nran\n");
    assertThat(Jvm.outputOf(start(checkout))).isEqualTo("ran\n");

    Files.setLastModifiedTime(checkout.resolve("cli/target/libraries.txt"), FileTime.fromMillis(0));
    assertThat(Jvm.outputOf(start(checkout))).isEqualTo("Building Winnow...\nran\n");
  }

  @Test
  void itDoesNotBuildWhatMavenHasJustPackaged() throws Exception {
    assumeTrue(
        WinnowDriver.class.getPackage().getImplementationVersion() != null,
        "mvn verify builds the jars; mvn test does not");

    // With no mvn on its PATH, it would fail if it tried.
    assertThat(Jvm.outputOf(start(Path.of("..").toRealPath()))).isEqualTo("ran\n");
  }

  @ParameterizedTest
  @CsvSource({"1000, true", "60000000, false"})
  void onlySmallLoadsMakeDoWithTheQuickCompiler(long bytes, boolean quick) throws Exception {
    provide("perl");
    provide("ls");
    script("mvn", BUILD);
    script("java", "echo \"$@\"");
    for (String name : List.of("a b.csv", "c=1.csv")) {
      try (RandomAccessFile sparse = new RandomAccessFile(checkout.resolve(name).toFile(), "rw")) {
        sparse.setLength(bytes);
      }
    }

    String command = Jvm.outputOf(start(checkout, "load", "t=a b.csv", "c=1.csv", "none.csv"));

    assertThat(command).contains("-XX:+UseSerialGC").endsWith("load t=a b.csv c=1.csv none.csv\n");
    assertThat(command.contains("TieredStopAtLevel=1")).isEqualTo(quick);
  }

  private Process start(Path home) throws IOException {
    return start(home, "demo");
  }

  private Process start(Path home, String... arguments) throws IOException {
    ProcessBuilder launcher =
        new ProcessBuilder(
                Stream.concat(Stream.of(home.resolve("winnow").toString()), Stream.of(arguments))
                    .toList())
            .directory(home.toFile())
            .redirectErrorStream(true);
    launcher.environment().clear();
    launcher.environment().put("PATH", tools.toString());
    launcher.environment().put("BLOCK_SIZE", "human-readable");
    return launcher.start();
  }

  private void provide(String tool) throws IOException {
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(directory -> Path.of(directory, tool))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(found.isPresent(), "this system has no " + tool);
    Files.createSymbolicLink(tools.resolve(tool), found.get());
  }

  private void script(String name, String text) throws IOException {
    Path script = Files.writeString(tools.resolve(name), "#!/bin/sh\n" + text);
    assertThat(script.toFile().setExecutable(true)).isTrue();
  }
}
