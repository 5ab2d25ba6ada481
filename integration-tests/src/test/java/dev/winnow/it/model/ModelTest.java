package dev.winnow.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.internal.options.WritePath;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.WritePaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares the driver with the model on generated loads. {@code -Dwinnow.cases} sets how many run
 * on each database, {@code -Dwinnow.forcedCases} how many more with each write path forced on, and
 * {@code -Dwinnow.seed} the first one's seed.
 */
class ModelTest {
  private static final int CASES = Integer.getInteger("winnow.cases", 200);
  private static final int FORCED_CASES = Integer.getInteger("winnow.forcedCases", 50);

  @TempDir Path folder;

  static Stream<Arguments> databasesAndPaths() {
    return Arrays.stream(Database.values())
        .flatMap(kind -> WritePaths.on(kind).map(path -> Arguments.of(kind, path)));
  }

  @ParameterizedTest
  @MethodSource("databasesAndPaths")
  void theDriverDoesWhatTheModelDoes(Database kind, WritePath path) {
    GeneratedLoads.check(
        kind,
        path == WritePath.AUTOMATIC ? CASES : FORCED_CASES,
        (scenario, tables, seed) -> {
          Path rejectFile = folder.resolve("rejects.jsonl");
          Files.deleteIfExists(rejectFile);
          String options =
              scenario.connectionOptions(
                  tables, vendorOptions(kind, seed), "rejectFile=" + rejectFile);
          Connection connection =
              tables.db().winnow(WritePaths.forcing(path, Cases.withLimit(options)));

          LoadOutcome outcome =
              scenario.run(tables, connection.unwrap(WinnowConnection.class), rejectFile);

          assertThat(outcome)
              .isEqualTo(
                  Model.of(
                      scenario, kind != Database.SQLITE || options.contains("foreign_keys=on")));
          return outcome.stopped();
        });
  }

  private static String vendorOptions(Database kind, int seed) {
    if (seed % 2 == 0) {
      return "";
    }
    if (kind == Database.POSTGRESQL && seed % 4 == 1) {
      return "linkChecks=batch";
    }
    return kind == Database.SQLITE ? "foreign_keys=on" : Setup.otherBatchMode(kind);
  }
}
