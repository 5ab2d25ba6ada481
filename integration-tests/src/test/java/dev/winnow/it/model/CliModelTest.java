package dev.winnow.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.cli.Winnow;
import dev.winnow.it.servers.Database;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Compares {@code winnow load} with the model, on generated loads as CSV and JSON Lines files.
 * {@code -Dwinnow.cases} sets how many run on each database.
 */
class CliModelTest {
  private static final int CASES = Integer.getInteger("winnow.cases", 50);
  private static final String ALLOW = "dependentWrites=allow";
  private static final int FAILED = 1;
  private static final int STOPPED = 3;

  /** An outcome in the command's own terms. */
  private record Summary(
      int exitCode,
      List<String> rows,
      List<String> rejects,
      long written,
      long rejected,
      long dropped) {
    static Summary of(LoadOutcome outcome) {
      return new Summary(
          outcome.stopped() ? STOPPED : 0,
          outcome.rows(),
          outcome.rejects(),
          outcome.written(),
          outcome.rejected() + outcome.ignored(),
          outcome.rolledBack() + outcome.unwritten());
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void theLoadCommandDoesWhatTheModelDoes(Database kind) {
    GeneratedLoads.check(kind, CASES, this::check);
  }

  private boolean check(Scenario scenario, SchemaTables tables, int seed) throws Exception {
    return check(scenario, tables, seed, "");
  }

  private boolean check(Scenario scenario, SchemaTables tables, int seed, String option)
      throws Exception {
    List<String> before = tables.read();
    Path rejectFile = folder.resolve("rejects.jsonl");
    Files.deleteIfExists(rejectFile);
    List<String> words = new ArrayList<>(List.of("load", "--json", "--url", tables.db().url()));
    for (String each :
        scenario.connectionOptions(tables, option, "rejectFile=" + rejectFile).split("&", -1)) {
      words.addAll(List.of("-o", each));
    }
    ScenarioFiles files = new ScenarioFiles(scenario, tables);
    words.addAll(files.write(folder, seed % 2 == 0));
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();

    int exitCode =
        Winnow.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(words.toArray(String[]::new));

    Scenario loaded = files.asLoaded();
    LoadOutcome expected = Model.ofFiles(loaded);
    if (exitCode == FAILED && option.isEmpty() && files.statesShiftedKey(expected)) {
      assertThat(err.toString()).contains("keys have shifted", ALLOW);
      assertThat(tables.read()).isEqualTo(before);
      return check(scenario, tables, seed, ALLOW);
    }
    JsonNode counts = new ObjectMapper().readTree(out.toString());
    Summary summary =
        new Summary(
            exitCode,
            tables.read(),
            LoadOutcome.rejectsIn(rejectFile),
            counts.path("written").asLong(),
            counts.path("rejected").asLong(),
            counts.path("dropped").asLong());
    assertThat(summary).as("%s%n%s", loaded.calls(), err).isEqualTo(Summary.of(expected));
    return exitCode == STOPPED;
  }
}
