package dev.winnow.engines;

import dev.winnow.it.servers.Database;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** How an engine's rows come to Winnow. The URL is always the vendor's own. */
enum Route {
  DRIVER_CLASS,
  AGENT,
  PROXY;

  /** The agent would hide a fault of the other two, so Maven gives it a JVM of its own. */
  static Stream<Arguments> toEachDatabase() {
    return Arrays.stream(System.getProperty("winnow.routes", "DRIVER_CLASS,PROXY").split(","))
        .map(Route::valueOf)
        .flatMap(
            route ->
                Stream.of(Database.POSTGRESQL, Database.MYSQL)
                    .map(kind -> Arguments.of(route, kind)));
  }
}
