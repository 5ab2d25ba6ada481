package dev.winnow.it.jar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.support.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line's archive, away from the checkout. */
class ArchiveTest {
  @TempDir Path folder;

  @Test
  void itLoadsIntoTheEmbeddedDatabaseAndThroughADriverThatIsAdded() throws Exception {
    try (Stream<Path> built = Files.list(Path.of("../cli/target").toAbsolutePath())) {
      Path archive =
          built.filter(file -> file.toString().endsWith(".tar.gz")).findFirst().orElseThrow();
      run("tar", "xzf", archive.toString(), "--strip-components=1");
    }
    assertThat(folder.resolve("drivers").toFile().list())
        .contains(
            "h2.jar",
            "postgresql.jar",
            "mysql-connector-j.jar",
            "mariadb-java-client.jar",
            "sqlite-jdbc.jar");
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

  private String run(String... command) throws IOException, InterruptedException {
    ProcessBuilder process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    return Jvm.outputOf(process.start());
  }
}
