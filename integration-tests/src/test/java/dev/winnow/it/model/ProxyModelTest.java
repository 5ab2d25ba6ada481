package dev.winnow.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.internal.options.WritePath;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.ProxiedConnection;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.WritePaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Compares the proxies with the model, through the vendors' plain drivers. The loads take turns at
 * the clients' ways of sending and at the write paths. {@code -Dwinnow.cases} sets how many run on
 * each database.
 */
class ProxyModelTest {
  private static final int CASES = Integer.getInteger("winnow.cases", 100);
  private static final int CLIENT_MODES = 4;

  /** A client's options, and the load in the calls that the client makes of it on the wire. */
  private record WireLoad(String clientOptions, Scenario scenario) {}

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void theProxyDoesWhatTheModelDoes(Database kind) {
    boolean postgres = kind == Database.POSTGRESQL;
    List<WritePath> paths = WritePaths.on(kind).toList();
    GeneratedLoads.check(
        kind,
        CASES,
        (scenario, tables, seed) -> {
          int mode = seed % CLIENT_MODES;
          WireLoad load = postgres ? onPostgresWire(scenario, mode) : onMySqlWire(scenario, mode);
          LoadOutcome expected = expected(load.scenario());

          Path rejectFile = folder.resolve("rejects.jsonl");
          Files.deleteIfExists(rejectFile);
          String options =
              WritePaths.forcing(
                  paths.get(seed / CLIENT_MODES % paths.size()),
                  scenario.connectionOptions(
                      tables, load.clientOptions(), "rejectFile=" + rejectFile));
          WinnowConnection connection =
              ProxiedConnection.open(tables.db(), ProxiedDatabase.target(tables.db()), options);

          LoadOutcome outcome = load.scenario().run(tables, connection, rejectFile);

          assertThat(outcome).as(options).isEqualTo(expected);
          return outcome.stopped();
        });
  }

  /** A failed COMMIT ends its transaction, so for a stop raised there, leave acts as rollback. */
  private static LoadOutcome expected(Scenario scenario) {
    LoadOutcome outcome = Model.of(scenario);
    return outcome.stopped() && scenario.calls().get(outcome.stoppedAt()).isEmpty()
        ? Model.of(scenario.withOptions(scenario.options().withLeaveAsRollback()))
        : outcome;
  }

  /** A batch is a pipeline and so one call, except in the simple protocol. */
  private static WireLoad onPostgresWire(Scenario scenario, int mode) {
    if (mode == 0) {
      boolean batch = scenario.form() != Scenario.Form.ONE_STATEMENT;
      return new WireLoad("preferQueryMode=simple", batch ? scenario.rowByRow() : scenario);
    }
    // pgjdbc 42.2 also ends the pipeline after each row that returns text.
    if (Database.POSTGRESQL.driverBefore(42, 3)
        && scenario.schema().key() == GeneratedSchema.Key.GENERATED
        && scenario.form() != Scenario.Form.ONE_STATEMENT) {
      return new WireLoad("", scenario.rowByRow());
    }
    boolean merges = mode == 1 && !scenario.schema().selfLinked();
    return new WireLoad(merges ? Setup.otherBatchMode(Database.POSTGRESQL) : "", scenario);
  }

  /** Each statement is a call, so a batch is either merged into one, or a call for each row. */
  private static WireLoad onMySqlWire(Scenario scenario, int mode) {
    String clientOptions =
        "returnMultiValuesGeneratedIds=true&useServerPrepStmts=" + (mode % 2 == 0);

    boolean mayMerge = !scenario.schema().selfLinked();
    boolean merges = mayMerge && (mode > 1 || scenario.form() == Scenario.Form.ONE_STATEMENT);
    return new WireLoad(
        clientOptions,
        merges ? scenario.withForm(Scenario.Form.ONE_STATEMENT) : scenario.rowByRow());
  }
}
