package dev.winnow.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.internal.options.WritePath;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.WritePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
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
  private static final int FIRST_SEED = Integer.getInteger("winnow.seed", 0);
  private static final int CASES_PER_SCHEMA = 10;

  @TempDir Path folder;

  static Stream<Arguments> databasesAndPaths() {
    return Arrays.stream(Database.values())
        .flatMap(kind -> WritePaths.on(kind).map(path -> Arguments.of(kind, path)));
  }

  @ParameterizedTest
  @MethodSource("databasesAndPaths")
  void theDriverDoesWhatTheModelDoes(Database kind, WritePath path)
      throws SQLException, IOException {
    int cases = path == WritePath.AUTOMATIC ? CASES : FORCED_CASES;
    int stops = 0;
    for (int seed = FIRST_SEED; seed < FIRST_SEED + cases; ) {
      try (TestDatabase db = kind.create()) {
        GeneratedSchema schema = GeneratedSchema.generate(random(-1 - seed / CASES_PER_SCHEMA));
        SchemaTables tables = new SchemaTables(db, schema);
        do {
          Scenario scenario = Scenario.generate(random(seed), schema);
          LoadOutcome expected = Model.of(scenario);
          assertThat(run(scenario, db, tables, seed, path))
              .as("seed %d: %s", seed, scenario)
              .isEqualTo(expected);
          stops += expected.stoppedAt() < 0 ? 0 : 1;
        } while (++seed % CASES_PER_SCHEMA != 0 && seed < FIRST_SEED + cases);
      }
    }
    if (cases >= 100) {
      assertThat(stops)
          .as("loads that stop, and loads that do not")
          .isBetween(cases / 10, cases * 9 / 10);
    }
  }

  /** Neighbouring seeds would start Random with nearly the same numbers. */
  static Random random(long seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  private LoadOutcome run(
      Scenario scenario, TestDatabase db, SchemaTables tables, int seed, WritePath path)
      throws SQLException, IOException {
    tables.reset(scenario.stored());
    Path rejectFile = folder.resolve("rejects.jsonl");
    Files.deleteIfExists(rejectFile);
    String vendorOptions =
        seed % 2 == 0
            ? ""
            : db.kind() == Database.SQLITE ? "foreign_keys=on" : Setup.otherBatchMode(db.kind());
    String options =
        Stream.of(
                scenario.options().spelled(),
                tables.linksOption(),
                vendorOptions,
                "rejectFile=" + rejectFile)
            .filter(option -> !option.isEmpty())
            .collect(Collectors.joining("&"));
    WinnowConnection connection =
        db.winnow(WritePaths.forcing(path, options)).unwrap(WinnowConnection.class);
    int stoppedAt;
    try (connection) {
      connection.setAutoCommit(scenario.autoCommit());
      stoppedAt = scenario.sendUntilStopped(tables, connection, scenario.calls().size());
      if (!scenario.autoCommit()) {
        connection.commit();
      }
    } catch (SQLException | RuntimeException failure) {
      throw new AssertionError("seed " + seed + ": " + scenario, failure);
    }
    Report report = connection.report();
    Cases.assertAddsUp(report);
    List<String> rejects = new ArrayList<>();
    for (JsonNode reject : Cases.read(rejectFile)) {
      rejects.add(
          LoadOutcome.reject(
              Cases.field(reject.get("row"), "n").asInt(),
              reject.get("kind").asText(),
              reject.get("counted").asBoolean()));
    }
    return new LoadOutcome(
        tables.read(),
        rejects.stream().sorted().toList(),
        stoppedAt,
        report.written(),
        report.rejected(),
        report.ignored(),
        report.rolledBack(),
        report.unwritten());
  }
}
