package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What every way of loading must do. A subclass lists its own in a static {@code loadMethods()}.
 */
abstract class DirtyLoadCases extends FrameworkCases {
  private final Class<?>[] wrappersOfTheStop;

  DirtyLoadCases(Database kind, Class<?>... wrappersOfTheStop) {
    super(kind);
    this.wrappersOfTheStop = wrappersOfTheStop;
  }

  @ParameterizedTest
  @MethodSource("loadMethods")
  void storesTheGoodRowsAndRecordsTheBad(LoadMethod method) throws Exception {
    load(method, "");

    assertOnlyBadRowsWereLeftOut();
  }

  @ParameterizedTest
  @MethodSource("loadMethods")
  void rollsEverythingBackAtTheStop(LoadMethod method) {
    Throwable thrown = assertStops(() -> load(method, DirtyClaims.LIMIT));

    assertThat(thrown).isInstanceOfAny(wrappersOfTheStop);
    assertThat(stored()).isEmpty();
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  @ParameterizedTest
  @MethodSource("loadMethods")
  void keepsTheClaimsBeforeTheCutWhenTheStopCommits(LoadMethod method) {
    assertStops(() -> load(method, DirtyClaims.LIMIT + "&onStop=commit"));

    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS_BEFORE_THE_CUT);
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  private void load(LoadMethod method, String options) throws Exception {
    createClaimTables(method.keys());
    method.loader().load(url(options), DirtyClaims.ALL);
  }
}
