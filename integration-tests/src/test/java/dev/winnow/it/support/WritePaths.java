package dev.winnow.it.support;

import dev.winnow.internal.options.WritePath;
import dev.winnow.it.servers.Database;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Forces the connections that are opened from now on to write in one way. */
public final class WritePaths {
  private WritePaths() {}

  public static void force(WritePath path) {
    System.setProperty("winnow.internal.path", path.name());
  }

  /**
   * The paths that differ on this database. Only the servers merge rows, and only PostgreSQL copies
   * them.
   */
  public static Stream<WritePath> on(Database kind) {
    boolean server = List.of(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL).contains(kind);
    return Arrays.stream(WritePath.values())
        .filter(
            path ->
                (path != WritePath.COPY || kind == Database.POSTGRESQL)
                    && (path != WritePath.MERGED || server));
  }
}
