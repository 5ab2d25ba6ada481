package dev.winnow.it.model;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.support.Cases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A generated load.
 *
 * @param stored the rows that are in the tables beforehand
 * @param calls the rows of each call, all of one table; an empty call is a commit
 */
record Scenario(
    GeneratedSchema schema,
    ScenarioOptions options,
    List<GeneratedRow> stored,
    List<List<GeneratedRow>> calls,
    Form form,
    boolean autoCommit) {
  /** How a call's rows are sent. */
  enum Form {
    BATCH,
    ONE_STATEMENT,
    LITERAL_BATCH
  }

  static Scenario generate(Random random, GeneratedSchema schema) {
    ScenarioOptions options = ScenarioOptions.generate(random, schema);
    RowGenerator generator = new RowGenerator(random, schema, options.orphans().equals("hold"));
    List<GeneratedRow> stored = generator.stored();
    int batchSize = List.of(1, 2, 3, 7, 1_000).get(random.nextInt(5));
    boolean autoCommit = random.nextInt(10) == 0;
    List<List<GeneratedRow>> calls = new ArrayList<>();
    for (int transactions = 1 + random.nextInt(2); transactions > 0; transactions--) {
      List<GeneratedRow> call = null;
      for (GeneratedRow row : generator.transaction()) {
        if (call == null || call.size() == batchSize || call.get(0).table() != row.table()) {
          call = new ArrayList<>();
          calls.add(call);
        }
        call.add(row);
      }
      if (!autoCommit) {
        calls.add(List.of());
      }
    }
    Form form = Form.values()[random.nextInt(2) * random.nextInt(3)];
    // Within one statement a parent may come late, and a batch of texts returns no keys.
    boolean unfit =
        form == Form.ONE_STATEMENT
            ? schema.selfLinked()
            : schema.key() == GeneratedSchema.Key.GENERATED;
    return new Scenario(schema, options, stored, calls, unfit ? Form.BATCH : form, autoCommit);
  }

  Scenario withOptions(ScenarioOptions other) {
    return new Scenario(schema, other, stored, calls, form, autoCommit);
  }

  Scenario withForm(Form other) {
    return new Scenario(schema, options, stored, calls, other, autoCommit);
  }

  /** The same rows and commits, with each row in a call of its own. */
  Scenario rowByRow() {
    List<List<GeneratedRow>> single =
        calls.stream()
            .flatMap(call -> call.isEmpty() ? Stream.of(call) : call.stream().map(List::of))
            .toList();
    return new Scenario(schema, options, stored, single, form, autoCommit);
  }

  /** The load's own options and more, of which some may be empty, as {@code a=1&b=2}. */
  String connectionOptions(SchemaTables tables, String... more) {
    return Stream.concat(Stream.of(options.spelled(), tables.linksOption()), Stream.of(more))
        .filter(option -> !option.isEmpty())
        .collect(Collectors.joining("&"));
  }

  /** Makes the calls up to any stop, commits what is left, and closes the connection. */
  LoadOutcome run(SchemaTables tables, WinnowConnection connection, Path rejectFile)
      throws SQLException {
    int stoppedAt;
    try (connection) {
      connection.setAutoCommit(autoCommit);
      stoppedAt = sendUntilStopped(tables, connection, calls.size());
      commitWhatIsLeft(connection);
    }
    Report report = connection.report();
    Cases.assertAddsUp(report);
    return new LoadOutcome(
        tables.read(),
        LoadOutcome.rejectsIn(rejectFile),
        stoppedAt,
        report.written(),
        report.rejected(),
        report.ignored(),
        report.rolledBack(),
        report.unwritten());
  }

  /**
   * Makes so many of the calls, and gives the one that raised the stop or was a refused commit, or
   * -1.
   */
  int sendUntilStopped(SchemaTables tables, Connection connection, int maxCalls)
      throws SQLException {
    for (int call = 0; call < maxCalls; call++) {
      try {
        if (calls.get(call).isEmpty()) {
          connection.commit();
        } else {
          tables.send(connection, calls.get(call), form);
        }
      } catch (SQLException failure) {
        if (!"WN001".equals(failure.getSQLState())) {
          rollBackIfRefused(failure, connection);
        }
        return call;
      }
    }
    return -1;
  }

  void commitWhatIsLeft(Connection connection) throws SQLException {
    try {
      if (!autoCommit) {
        connection.commit();
      }
    } catch (SQLException failure) {
      rollBackIfRefused(failure, connection);
    }
  }

  /** Takes the refusal of an idempotency key, which the model must then have foreseen. */
  private void rollBackIfRefused(SQLException failure, Connection connection) throws SQLException {
    if (autoCommit
        || !"WN003".equals(failure.getSQLState())
        || !failure.getMessage().contains("excludeTables")) {
      throw failure;
    }
    connection.rollback();
  }
}
