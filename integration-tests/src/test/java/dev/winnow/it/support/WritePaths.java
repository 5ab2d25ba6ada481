package dev.winnow.it.support;

import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.WritePath;
import dev.winnow.it.servers.Database;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Forces one connection, or one proxy, to write in one way. */
public final class WritePaths {
  private WritePaths() {}

  /** The options, as {@code a=1&b=2}, with the one that forces the path. */
  public static String forcing(WritePath path, String options) {
    String forced = Option.WRITE_PATH.spelling() + "=" + path.name().replace("_", "");
    return options.isEmpty() ? forced : options + "&" + forced;
  }

  /**
   * The paths that differ on this database. Only the servers and H2 merge rows, and only PostgreSQL
   * copies or filters them.
   */
  public static Stream<WritePath> on(Database kind) {
    boolean server = List.of(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL).contains(kind);
    return Arrays.stream(WritePath.values())
        .filter(
            path ->
                ((path != WritePath.COPY && path != WritePath.FILTERED)
                        || kind == Database.POSTGRESQL)
                    && (path != WritePath.MERGED || server || kind == Database.H2));
  }
}
