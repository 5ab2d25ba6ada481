package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.cli.command.DatabaseOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dry runs, scripts, wrong use, and the load as plans use it. */
class CommandTest extends LoadCases {
  @Test
  void aDryRunFindsDuplicatesAndStoresNothing() throws Exception {
    String[] arguments = {
      "load",
      "--url",
      url,
      "--dry-run",
      "-o",
      "rejectTable=rejects",
      "-o",
      "checkpoint=job",
      file("p-1.csv", "id,name\n1,a\n"),
      file("p-2.csv", "id,name\n1,b\n")
    };
    assertThat(run(arguments)).as(err).isZero();
    assertThat(out).containsPattern("P +2 +1 +1").contains("DUPLICATE_KEY", "p-2.csv, line 2");
    assertThat(rows("SELECT * FROM p")).isEmpty();
    assertThat(rows("SHOW TABLES")).hasSize(3);
  }

  @Test
  void aScriptRunsFirstUnlessADryRunCouldNotTakeItBack() throws Exception {
    String script =
        Files.writeString(
                folder.resolve("s.sql"),
                "-- a;\nCREATE TABLE t (a VARCHAR(9));\nINSERT INTO t VALUES (';');\n")
            .toString();
    assertThat(load("--dry-run", "--init", script, file("t.csv", "a\nb"))).isEqualTo(2);
    loaded("--init", script, file("t.csv", "a\nb"));
    assertThat(rows("SELECT * FROM t")).containsExactly(";", "b");
    assertThat(load("--json", "--init", script, file("t.csv", "a\nb"))).isEqualTo(1);
    assertThat(out).contains("\"status\":\"failed\"", "s.sql, line 2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "p.csv",
        "--delimiter=ab",
        "--encoding=none",
        "--date-format=DD/MM/YYYY",
        "--date-format=dd/mm/yyyy",
        "--format=xml",
        "c=-"
      })
  void wrongUse(String argument) {
    assertThat(load(argument, "p=-")).isEqualTo(2);
  }

  @Test
  void theFinisherCommitsWithTheRowsOrNotAtAll() throws Exception {
    Path file = Files.writeString(folder.resolve("p.csv"), "1,a\n2,b\n");
    FileLoad load =
        new FileLoad(
            List.of(new LoadInput("p", file)), FormatOptions.of(Map.of("no-header", "true")));
    Opener opener = DatabaseOptions.of(url, null, Map.of())::winnow;
    Finisher journal =
        (connection, result) -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO v (id) SELECT " + result.written());
          }
        };
    Finisher failing = (connection, result) -> connection.prepareStatement("nonsense").close();

    assertThatThrownBy(() -> load.run(opener, journal, () -> true))
        .isInstanceOf(CancellationException.class);
    assertThatThrownBy(() -> load.run(opener, failing, () -> false))
        .isInstanceOf(SQLException.class);
    assertThat(rows("SELECT * FROM p")).isEmpty();
    assertThat(load.run(opener, journal, () -> false).written()).isEqualTo(2);
    assertThat(rows("SELECT id FROM v")).containsExactly("2");
  }

  @Test
  void aUrlThatNoDriverAcceptsGetsARemedyForTheCommandLine() throws Exception {
    assertThat(run("load", "--url", "jdbc:unknown:x", file("p.csv", "id,name\n"))).isNotZero();
    assertThat(err).contains("drivers/").doesNotContain("class path");
  }
}
