package dev.winnow.it.model;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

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

  /** Makes so many of the calls, and gives the one that raised the stop, or -1. */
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
          throw failure;
        }
        return call;
      }
    }
    return -1;
  }
}
