package dev.winnow.it.support;

import dev.winnow.internal.write.Tuning;
import dev.winnow.it.servers.Database;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Forces the connections that are opened from now on to write in one way. */
public final class WritePaths {
  private WritePaths() {}

  public static void force(Tuning path) {
    System.setProperty("winnow.internal.path", path.name());
  }

  /**
   * The paths that differ on this database. Only the servers merge rows, and only PostgreSQL copies
   * them.
   */
  public static Stream<Tuning> on(Database kind) {
    boolean server = List.of(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL).contains(kind);
    return Arrays.stream(Tuning.values())
        .filter(
            path ->
                (path != Tuning.COPY || kind == Database.POSTGRESQL)
                    && (path != Tuning.MERGED || server));
  }
}
