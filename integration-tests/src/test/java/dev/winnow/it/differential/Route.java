package dev.winnow.it.differential;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One way through Winnow to a database.
 *
 * @param options Winnow's, as {@code a=1&b=2}; empty for an undeclared connection
 */
record Route(Setup setup, String options) {
  Database kind() {
    return setup.kind();
  }

  boolean on(Database... kinds) {
    return List.of(kinds).contains(kind());
  }

  boolean onMySqlFamily() {
    return on(Database.MYSQL, Database.MARIADB);
  }

  boolean proxied() {
    return setup.proxied();
  }

  boolean declared() {
    return !options.isEmpty();
  }

  /** The same for the direct connection and for Winnow's. */
  String clientOptions() {
    String always =
        switch (kind()) {
          case POSTGRESQL -> "socketTimeout=20";
          case MYSQL -> "socketTimeout=20000&allowMultiQueries=true&allowLoadLocalInfile=true";
          case MARIADB ->
              "socketTimeout=20000&allowMultiQueries=true&allowLocalInfile=true&returnMultiValuesGeneratedIds="
                  + KnownDifference.KEY_FOR_EACH_ROW.appliesTo(this);
          default -> "";
        };
    return joined(
        always,
        KnownDifference.NO_BULK_COMMAND.appliesTo(this) ? Setup.otherBatchMode(kind()) : "",
        setup.vendorOptions());
  }

  static String joined(String... options) {
    return Stream.of(options).filter(each -> !each.isEmpty()).collect(Collectors.joining("&"));
  }

  @Override
  public String toString() {
    return "%s %s %s"
        .formatted(kind(), proxied() ? "proxy" : "driver", joined(setup.vendorOptions(), options));
  }
}
