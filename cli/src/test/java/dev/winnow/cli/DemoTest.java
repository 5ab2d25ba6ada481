package dev.winnow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DemoTest {

  @Test
  void theDemoShowsEachClaimsFateAndCanBeRunAgain() {
    CommandRun.of("demo").exits(0);

    assertThat(CommandRun.of("demo").exits(0).out())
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
    assertThat(CommandRun.of().exits(2).err()).contains("Usage: winnow", "demo");
  }
}
