package dev.winnow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class DemoTest {
  private final StringWriter output = new StringWriter();

  private int winnow(String... arguments) {
    return Winnow.commandLine()
        .setOut(new PrintWriter(output))
        .setErr(new PrintWriter(output))
        .execute(arguments);
  }

  @Test
  void theDemoShowsEachClaimsFateAndCanBeRunAgain() {
    assertThat(winnow("demo")).isZero();
    output.getBuffer().setLength(0);
    assertThat(winnow("demo")).isZero();

    assertThat(output.toString())
        .containsSubsequence(
            "WN001",
            "claim 1  stored       8 of 10 lines",
            "claim 2  rolled back  0 of 10 lines",
            "claim 3  not reached  0 of 10 lines",
            "ORPHAN       claim_lines  id 109  no row in products has id=999",
            "22 rows received: 9 written, 6 rejected, 7 rolled back",
            "9 rows in the database");
  }

  @Test
  void wrongUseShowsTheCommands() {
    assertThat(winnow()).isEqualTo(2);
    assertThat(output.toString()).contains("Usage: winnow", "demo");
  }
}
