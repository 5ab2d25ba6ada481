package dev.winnow.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Setup;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Work without a bad row must look the same through Winnow as on a direct connection. {@code
 * -Dwinnow.cases} sets how many scripts run for each setup, and {@code -Dwinnow.seed} the first
 * one's seed. Odd seeds name a limit. A script that shows a difference is cut down before it is
 * shown.
 */
class DifferentialTest {
  private static final int CASES = Integer.getInteger("winnow.cases", 20);
  private static final int FIRST_SEED = Integer.getInteger("winnow.seed", 0);

  @TempDir Path folder;

  static Stream<Setup> drivers() {
    return Stream.of(
        new Setup(Database.H2),
        new Setup(Database.SQLITE, "foreign_keys=on"),
        new Setup(Database.POSTGRESQL),
        new Setup(Database.MYSQL),
        new Setup(Database.MARIADB));
  }

  static Stream<Setup> proxies() {
    return Stream.of(
        Setup.proxied(Database.POSTGRESQL, "preferQueryMode=extended"),
        Setup.proxied(Database.POSTGRESQL, "preferQueryMode=simple"),
        Setup.proxied(Database.MYSQL, "useServerPrepStmts=false"),
        Setup.proxied(Database.MYSQL, "useServerPrepStmts=true"),
        Setup.proxied(Database.MARIADB, "useServerPrepStmts=false"),
        Setup.proxied(Database.MARIADB, "useServerPrepStmts=true"));
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void throughTheDriver(Setup setup) throws SQLException {
    check(setup);
  }

  @ParameterizedTest
  @MethodSource("proxies")
  void throughTheProxy(Setup setup) throws SQLException {
    check(setup);
  }

  /** A lone duplicate is a bad row once a limit is named, and the generator is not told of that. */
  @Test
  void findsADifferenceAndCutsItsScriptDown() throws SQLException {
    Setup setup = new Setup(Database.H2);
    try (TestDatabase db = setup.kind().create()) {
      Route route = new Route(setup, "");
      Comparison comparison =
          new Comparison(
              route,
              new Tables(db),
              db::connect,
              () -> db.winnow("stopOnErrors=5&rejectFile=" + folder.resolve("rejects")));
      for (int seed = 0; seed < 20; seed++) {
        comparison.check("seed " + seed, new ScriptGenerator(seed, route).script());
      }
      assertThat(comparison.findings().values())
          .anySatisfy(
              finding -> {
                assertThat(finding).contains("lone duplicate", "direct: throws", "23505");
                assertThat(finding.strip().lines()).hasSizeLessThan(10);
              });
    }
  }

  private void check(Setup setup) throws SQLException {
    List<String> findings = new ArrayList<>();
    try (TestDatabase db = setup.kind().create()) {
      Tables tables = new Tables(db);
      for (Route route : List.of(new Route(setup, ""), new Route(setup, "stopOnErrors=5"))) {
        try (ProxiedDatabase proxy =
            setup.proxied() ? ProxiedDatabase.undeclaredBefore(db, route.options()) : null) {
          String client = route.clientOptions();
          String url =
              proxy != null
                  ? proxy.url(client)
                  : db.winnowUrl(
                      Route.joined(
                          client, route.options(), "rejectFile=" + folder.resolve("rejects")));
          Comparison comparison =
              new Comparison(
                  route,
                  tables,
                  () -> DriverManager.getConnection(db.url(client)),
                  () -> DriverManager.getConnection(url));
          for (int seed = FIRST_SEED; seed < FIRST_SEED + CASES; seed++) {
            if ((seed % 2 == 1) == route.declared()) {
              comparison.check("seed " + seed, new ScriptGenerator(seed, route).script());
            }
          }
          comparison.findings().values().forEach(System.err::println);
          findings.addAll(comparison.findings().values());
        }
      }
    }
    assertThat(findings).withFailMessage(() -> String.join("", findings)).isEmpty();
  }
}
