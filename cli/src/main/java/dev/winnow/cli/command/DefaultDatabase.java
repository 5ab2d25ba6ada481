package dev.winnow.cli.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The embedded H2 database in the working folder, or for a dry run a copy that is thrown away. */
public final class DefaultDatabase implements AutoCloseable {
  public static final String URL = "jdbc:h2:./winnow";
  private static final Path FILE = Path.of("winnow.mv.db");

  private final @Nullable Path scratch;

  public DefaultDatabase(boolean dryRun) throws IOException {
    this.scratch = dryRun ? Files.createTempDirectory("winnow-") : null;
    if (scratch != null && Files.exists(FILE)) {
      Files.copy(FILE, scratch.resolve(FILE));
    }
  }

  public static boolean exists() {
    return Files.exists(FILE);
  }

  public String url() {
    return scratch == null ? URL : "jdbc:h2:" + scratch.resolve("winnow");
  }

  @Override
  public void close() throws IOException {
    if (scratch != null) {
      try (Stream<Path> files = Files.list(scratch)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(scratch);
    }
  }
}
