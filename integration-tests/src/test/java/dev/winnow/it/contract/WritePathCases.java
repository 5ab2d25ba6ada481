package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.internal.options.WritePath;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.WritePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** Runs one load on every write path, and holds each against going row by row. */
abstract class WritePathCases extends Cases {
  static final String PAIR = "INSERT INTO t VALUES (?, ?)";

  interface Work {
    void on(Connection connection) throws SQLException;
  }

  interface Binding {
    void bind(PreparedStatement insert, int row) throws SQLException;
  }

  /** The rows of table {@code t}, and the reject records without their times. */
  record Result(List<String> stored, List<String> rejects) {}

  WritePathCases(Setup setup) {
    super(setup);
  }

  /** Each path starts from a new database with these definitions. */
  Result sameOnEveryPath(String options, List<String> definitions, Work load)
      throws SQLException, IOException {
    Runnable recreate =
        () -> {
          db.close();
          db = kind.create();
          definitions.forEach(db::execute);
        };
    return sameOnEveryPath(options, recreate, load);
  }

  Result sameOnEveryPath(String options, Runnable beforeEachPath, Work load)
      throws SQLException, IOException {
    Result expected = load(WritePath.ROW_BY_ROW, options, beforeEachPath, load);
    for (WritePath path :
        WritePaths.on(kind).filter(path -> path != WritePath.ROW_BY_ROW).toList()) {
      Result result = load(path, options, beforeEachPath, load);
      assertThat(result.rejects()).as("%s", path).containsExactlyElementsOf(expected.rejects());
      assertThat(result.stored()).as("%s", path).containsExactlyElementsOf(expected.stored());
    }
    return expected;
  }

  /** A load of one batch. */
  static Work batchOf(String sql, int rows, Binding binding) {
    return connection -> {
      try (PreparedStatement insert = connection.prepareStatement(sql)) {
        for (int row = 0; row < rows; row++) {
          binding.bind(insert, row);
          insert.addBatch();
        }
        insert.executeBatch();
      }
    };
  }

  /** Each new database has another name. */
  private List<String> comparableRejects() {
    return rejects().stream()
        .map(
            reject ->
                ((ObjectNode) reject)
                    .without(List.of("time", "id", "load"))
                    .toString()
                    .replaceAll("(?i)" + db.name(), "db"))
        .toList();
  }

  private Result load(WritePath path, String options, Runnable before, Work load)
      throws SQLException, IOException {
    before.run();
    Files.deleteIfExists(rejectFile);
    try (Connection connection = open(WritePaths.forcing(path, options))) {
      load.on(connection);
      connection.commit();
    }
    return new Result(db.rows("SELECT * FROM t ORDER BY 1"), comparableRejects());
  }
}
