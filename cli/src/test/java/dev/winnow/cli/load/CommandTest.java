package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.input.LoadInput;
import dev.winnow.internal.wrapper.DirectConnection;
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
  void aDryRunSaysWhereALoadWouldStopAndNothingOfACommit() throws Exception {
    assertThat(load("--dry-run", "-o", "stopOnErrors=1", file("p.csv", "id,name\n1,\n2,\n")))
        .isEqualTo(3);
    assertThat(err.strip())
        .isEqualTo(
            "winnow: Winnow would stop the load at P(ID=2): the errors exceed stopOnErrors=1 (2 INVALID).");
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
        "--mode=merge",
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
  void workAtTheFinishCommitsWithTheRowsOrNotAtAll() throws Exception {
    assertThatThrownBy(() -> loadFinishingWith("INSERT INTO v (id) SELECT ", true))
        .isInstanceOf(CancellationException.class);
    assertThatThrownBy(() -> loadFinishingWith("nonsense ", false))
        .isInstanceOf(SQLException.class);
    assertThat(rows("SELECT * FROM p")).isEmpty();
    assertThat(loadFinishingWith("INSERT INTO v (id) SELECT ", false).total().written())
        .isEqualTo(2);
    assertThat(rows("SELECT id FROM v")).containsExactly("2");
  }

  private LoadResult loadFinishingWith(String sql, boolean cancelled) throws Exception {
    Path file = Files.writeString(folder.resolve("p.csv"), "1,a\n2,b\n");
    DirectConnection connection = DatabaseOptions.of(url, null, Map.of()).connect();
    LoadListener listener =
        new LoadListener() {
          @Override
          public boolean cancelled() {
            return cancelled;
          }

          @Override
          public void finishing(LoadResult result) throws SQLException {
            try (Statement statement = connection.jdbc().createStatement()) {
              statement.execute(sql + result.total().written());
            }
          }
        };
    return new FileLoad(
            List.of(new LoadInput("p", file)),
            FormatOptions.of(Map.of("no-header", List.of("true"))),
            LoadOptions.of(Map.of()),
            listener)
        .run(() -> connection, DatabaseOptions.of(url, null, Map.of()), Map.of());
  }

  @Test
  void aUrlThatNoDriverAcceptsGetsARemedyForTheCommandLine() throws Exception {
    assertThat(run("load", "--url", "jdbc:unknown:x", file("p.csv", "id,name\n"))).isNotZero();
    assertThat(err).contains("drivers/").doesNotContain("class path");
  }
}
