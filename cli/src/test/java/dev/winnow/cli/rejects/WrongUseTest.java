package dev.winnow.cli.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WrongUseTest extends CommandCases {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replay                                             | Name the database with --url
          summary --reject-table rejects                     | Name the database with --url
          summary --url h2:mem:x;password=hunter2            | must start with jdbc:
          replay jdbc:h2:mem:x;password=hunter2              | Put --url before
          replay --url jdbc:h2:mem:x --password hunter2      | WINNOW_PASSWORD
          replay --url jdbc:h2:mem:x -o password=hunter2     | WINNOW_PASSWORD
          replay --url jdbc:h2:mem:x --pasword=hunter2       | There is no option --pasword.
          replay --user --url=jdbc:h2:mem:x;password=hunter2 | Expected parameter for option
          replay a.jsonl hunter2                             | one too many
          summary -o hunter2                                 | -o OPTION=VALUE
          summary -o stopOnError=1                           | write stopOnErrors
          summary a.jsonl --reject-table rejects             | not both
          summary --url jdbc:h2:mem:x --reject-table a;b     | rejectTable
          list --limit -1                                    | 0 or more
          export --output a.pdf                              | .xlsx, .csv, .html or a slash
          """)
  void isNamedWithoutAnyPassword(String arguments, String message) {
    assertThat(run((Object[]) arguments.split(" ", -1))).isEqualTo(2);
    assertThat(err).contains(message).doesNotContain("hunter2");
  }

  @Test
  void aMissingFileOrDriverIsFatal() {
    assertThat(run("list", folder.resolve("none.jsonl"))).isOne();
    assertThat(err).contains("There is no reject file");
    assertThat(run("replay", file, "--url", "jdbc:none:x?password=hunter2")).isOne();
    assertThat(err).contains("No JDBC driver accepts").doesNotContain("hunter2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"summary", "list", "export", "replay"})
  void helpHasExamples(String command) {
    assertThat(done(command, "--help"))
        .containsSubsequence("--url", "Examples:", "winnow rejects " + command);
  }
}
