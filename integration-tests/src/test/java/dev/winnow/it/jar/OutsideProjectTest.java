package dev.winnow.it.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowDriver;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A user's Maven or Gradle project, in a folder of its own, against the installed artifact. */
@DisabledOnOs(OS.WINDOWS)
class OutsideProjectTest {
  private static final String INSTALL =
      "org.apache.maven.plugins:maven-install-plugin:3.2.0:install-file";

  private static final String VERSION = WinnowDriver.class.getPackage().getImplementationVersion();
  private static final Path TEMPLATE = Path.of("src/test/resources/outside");

  @TempDir Path folder;
  private Path project;

  /** Installs the driver alone, with the POM that mvn install and a release give it. */
  @BeforeEach
  void install() throws IOException, InterruptedException, URISyntaxException {
    String jar =
        Path.of(WinnowDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    assumeTrue(jar.endsWith(".jar"), "mvn verify builds the jar; mvn test does not");
    borrowAllButWinnow(Path.of(System.getProperty("localRepository")));
    maven(folder, INSTALL, "-Dfile=" + jar, "-DpomFile=" + jar.replaceFirst("jar$", "pom"));
    project = folder.resolve("project");
    Files.copy(
        TEMPLATE.resolve("Claims.java"),
        Files.createDirectories(project.resolve("src/main/java")).resolve("Claims.java"));
  }

  @Test
  void mavenRunsTheWorkedExample() throws IOException, InterruptedException {
    Files.copy(TEMPLATE.resolve("pom.xml"), project.resolve("pom.xml"));

    assertLoaded(maven(project, "compiler:compile", "exec:exec", "-Dwinnow.version=" + VERSION));
  }

  @Test
  @EnabledIfEnvironmentVariable(
      named = "WINNOW_GRADLE_BIN",
      matches = ".+",
      disabledReason = ".ci/release installs Gradle")
  void gradleRunsTheWorkedExample() throws IOException, InterruptedException {
    Files.copy(TEMPLATE.resolve("build.gradle"), project.resolve("build.gradle"));

    assertLoaded(
        run(
            project,
            List.of(System.getenv("WINNOW_GRADLE_BIN") + "/gradle", "--no-daemon", "--offline"),
            "--gradle-user-home=" + folder.resolve("gradle"),
            "-PwinnowVersion=" + VERSION,
            "run"));
  }

  private void assertLoaded(String output) throws IOException {
    // Winnow and H2: the driver brings no dependency along.
    assertThat(output).contains("Stopped with WN001\nClaim 1 has 8 lines\n6 rejected, with 2 jars");
    assertThat(Cases.read(project.resolve("winnow-rejects.jsonl")))
        .filteredOn(reject -> reject.get("counted").asBoolean())
        .hasSize(6);
  }

  /**
   * Makes a repository that shares the user's downloads, so that the test installs nothing into
   * theirs.
   */
  private void borrowAllButWinnow(Path users) throws IOException {
    Path own = Files.createDirectory(folder.resolve("repository"));
    try (Stream<Path> groups = Files.list(users)) {
      for (Path group : groups.filter(path -> !path.endsWith("dev")).toList()) {
        Files.createSymbolicLink(own.resolve(group.getFileName()), group);
      }
    }
  }

  private String maven(Path directory, String... arguments)
      throws IOException, InterruptedException {
    return run(directory, List.of("mvn", "-B"), arguments);
  }

  private String run(Path directory, List<String> tool, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(tool);
    command.addAll(List.of("-q", "-Dmaven.repo.local=" + folder.resolve("repository")));
    command.addAll(List.of(arguments));
    // Maven copies the program's two streams on two threads, so merged they would interleave.
    return Jvm.outputOf(
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start());
  }
}
