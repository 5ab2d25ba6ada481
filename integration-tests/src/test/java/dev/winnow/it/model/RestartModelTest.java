package dev.winnow.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Breaks off generated loads and runs them again under a checkpoint. It takes the same settings as
 * {@link ModelTest}, with {@code -Dwinnow.restartCases} for the number of loads.
 */
class RestartModelTest {
  private static final int CASES = Integer.getInteger("winnow.restartCases", 20);
  private static final int FIRST_SEED = GeneratedLoads.FIRST_SEED;
  private static final int CASES_PER_SCHEMA = 5;

  private interface Check {
    void on(Scenario scenario, Random random) throws Exception;
  }

  @TempDir Path folder;
  private TestDatabase db;
  private SchemaTables tables;
  private String name;

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "SQLITE"})
  void aLoadThatIsBrokenOffEndsAsTheModelsDoes(Database kind) throws Exception {
    forEachLoad(
        kind,
        (limited, random) -> {
          Scenario scenario = withoutLimit(limited);
          int calls = scenario.calls().size();
          run(scenario, random.nextInt(calls + 1));
          run(scenario, random.nextInt(calls + 1));
          run(scenario, calls);

          LoadOutcome expected = Model.of(scenario, kind != Database.SQLITE);
          assertThat(tables.read()).isEqualTo(expected.rows());
          if (kind != Database.SQLITE) {
            assertThat(tableRejects()).isEqualTo(expected.rejects());
          }
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MARIADB"})
  void afterStopsEveryRowIsStoredOrRecordedExactlyOnce(Database kind) throws Exception {
    forEachLoad(
        kind,
        (scenario, random) -> {
          int calls = scenario.calls().size();
          run(scenario, calls);
          assertThat(tables.read()).isEqualTo(Model.of(scenario).rows());
          run(scenario, calls);
          run(withoutLimit(scenario), calls);

          List<Integer> sent =
              scenario.calls().stream().flatMap(List::stream).map(GeneratedRow::serial).toList();
          List<Integer> found = new ArrayList<>();
          for (int table = 0; table < scenario.schema().tables(); table++) {
            db.rows("SELECT n FROM t" + table)
                .forEach(serial -> found.add(Integer.valueOf(serial)));
          }
          found.retainAll(sent);
          for (String values : db.rows("SELECT row_values FROM rejects")) {
            found.add(serial(values));
          }
          // Under lastRow a repeat is both recorded and stored, in its survivor's place.
          if (!scenario.options().duplicates().equals("lastRow")) {
            assertThat(found).containsExactlyInAnyOrderElementsOf(sent);
          }
          assertThat(run(scenario, calls).passedOver()).isEqualTo(sent.size());
        });
  }

  private void forEachLoad(Database kind, Check check) throws Exception {
    for (int seed = FIRST_SEED; seed < FIRST_SEED + CASES; ) {
      try (TestDatabase fresh = kind.create()) {
        db = fresh;
        GeneratedSchema schema =
            GeneratedSchema.generate(GeneratedLoads.random(-1 - seed / CASES_PER_SCHEMA));
        tables = new SchemaTables(db, schema);
        makeRejectTable();
        do {
          Random random = GeneratedLoads.random(seed);
          Scenario scenario = Scenario.generate(random, schema);
          name = "load" + seed;
          tables.reset(scenario.stored());
          db.execute("DELETE FROM rejects");
          try {
            check.on(scenario, random);
          } catch (SQLException | AssertionError failure) {
            throw new AssertionError("seed " + seed + ": " + scenario, failure);
          }
        } while (++seed % CASES_PER_SCHEMA != 0 && seed < FIRST_SEED + CASES);
      }
    }
  }

  private void makeRejectTable() throws SQLException {
    if (db.kind() == Database.SQLITE) {
      db.execute("CREATE TABLE rejects (unused INT)");
      return;
    }
    db.execute("CREATE TABLE refuses (n INT CHECK (n > 0))");
    try (Connection connection = db.winnow("rejectTable=rejects&stopOnErrors=0")) {
      Cases.insert(connection, "refuses", 0);
    }
  }

  /** Makes so many of the calls on a new connection, and commits what a stop leaves. */
  private Report run(Scenario scenario, int calls) throws SQLException {
    boolean embedded = db.kind() == Database.SQLITE;
    String options =
        scenario.connectionOptions(
            tables,
            "checkpoint=" + name,
            embedded ? "rejectFile=" + folder.resolve("rejects.jsonl") : "rejectTable=rejects",
            // A run of one connection must change nothing.
            embedded || scenario.options().perTransaction() ? "" : "run=" + UUID.randomUUID());
    tables.forgetKeysOfSentRows();
    try (WinnowConnection connection = db.winnow(options).unwrap(WinnowConnection.class)) {
      connection.setAutoCommit(scenario.autoCommit());
      if (scenario.sendUntilStopped(tables, connection, calls) >= 0) {
        scenario.commitWhatIsLeft(connection);
      }
      Cases.assertAddsUp(connection.report());
      return connection.report();
    }
  }

  private List<String> tableRejects() {
    return db
        .rows("SELECT kind, CASE WHEN counted THEN 1 ELSE 0 END, row_values FROM rejects")
        .stream()
        .map(row -> row.split("\\|", 3))
        .map(row -> LoadOutcome.reject(serial(row[2]), row[0], row[1].equals("1")))
        .sorted()
        .toList();
  }

  private static int serial(String values) {
    return Integer.parseInt(values.replaceAll("(?i)^\\{\"n\":(\\d+),.*", "$1"));
  }

  private static Scenario withoutLimit(Scenario scenario) {
    return scenario.withOptions(scenario.options().withoutLimit());
  }
}
