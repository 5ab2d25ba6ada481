package dev.winnow.it.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.WinnowDriver;
import dev.winnow.cli.Winnow;
import dev.winnow.it.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line's archive, away from the checkout. */
class ArchiveTest {
  @TempDir Path folder;

  @Test
  void itLoadsIntoTheEmbeddedDatabaseAndThroughADriverThatIsAdded() throws Exception {
    String version = WinnowDriver.class.getPackage().getImplementationVersion();
    assumeTrue(version != null, "mvn verify builds the archive; mvn test does not");
    Path archive = Path.of("../cli/target/winnow-" + version + ".tar.gz").toRealPath();
    run("tar", "xzf", archive.toString(), "--strip-components=1");
    assertThat(folder.resolve("drivers").toFile().list())
        .contains(
            "h2.jar",
            "postgresql.jar",
            "mysql-connector-j.jar",
            "mariadb-java-client.jar",
            "sqlite-jdbc.jar");
    assertThat(folder.resolve("LICENSE")).hasSameBinaryContentAs(Path.of("../LICENSE"));
    assertThat(folder.resolve("licenses").toFile().list())
        .containsExactlyInAnyOrder(Path.of("../licenses").toFile().list());
    assertThat(folder.resolve("docs/reference/options.md")).exists();
    assertThat(folder.resolve("bin/winnow.cmd")).content().startsWith("@echo off\r\n");
    Files.writeString(folder.resolve("s.sql"), "CREATE TABLE t (n INT PRIMARY KEY)");
    Files.writeString(folder.resolve("t.csv"), "n\n1\n1\n");
    String winnow =
        Files.createSymbolicLink(folder.resolve("link"), folder.resolve("bin/winnow")).toString();

    assertThat(run(winnow, "load", "--dry-run", "--init", "s.sql", "t=t.csv"))
        .containsPattern("T +2 +1 +1");
    assertThat(folder.toFile().list()).doesNotContain("winnow.mv.db", "winnow-rejects.jsonl");
    assertThat(run(winnow, "load", "--init", "s.sql", "t=t.csv")).containsPattern("T +2 +1 +1");
    assertThat(folder.toFile().list()).contains("winnow.mv.db", "winnow-rejects.jsonl");

    Class<?> driver = Class.forName("org.hsqldb.jdbc.JDBCDriver");
    Files.copy(
        Path.of(driver.getProtectionDomain().getCodeSource().getLocation().toURI()),
        folder.resolve("drivers/hsqldb.jar"));
    assertThat(run(winnow, "load", "--url", "jdbc:hsqldb:mem:t", "--init", "s.sql", "t=t.csv"))
        .containsPattern("T +2 +1 +1");
  }

  /** The unit and the image start it so, but on fixed ports. */
  @ParameterizedTest
  @ValueSource(strings = {"proxy.properties", "container.properties"})
  void theProxyStartsWithTheSettingsForDeployment(String settings) throws Exception {
    Process proxy =
        Jvm.start(
            Winnow.class,
            "proxy",
            "--config=" + Path.of("../deploy", settings),
            "--target=postgresql://127.0.0.1:1",
            "--listen=127.0.0.1:0",
            "--metrics=127.0.0.1:0",
            "-o",
            "rejectFile=" + folder.resolve("rejects.jsonl"));
    try {
      assertThat(proxy.inputReader().readLine()).startsWith("Winnow listens on 127.0.0.1:");
    } finally {
      proxy.destroyForcibly().waitFor();
    }
  }

  private String run(String... command) throws IOException, InterruptedException {
    ProcessBuilder process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    return Jvm.outputOf(process.start());
  }
}
