package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every way of loading must do. A subclass lists its own in a static {@code ways()}. */
abstract class DirtyLoadCases extends FrameworkCases {
  private final Class<?>[] wrappersOfTheStop;

  DirtyLoadCases(Database kind, Class<?>... wrappersOfTheStop) {
    super(kind);
    this.wrappersOfTheStop = wrappersOfTheStop;
  }

  @ParameterizedTest
  @MethodSource("ways")
  void storesTheGoodRowsAndRecordsTheBad(Way way) throws Exception {
    load(way, "");

    assertOnlyBadRowsWereLeftOut();
  }

  @ParameterizedTest
  @MethodSource("ways")
  void rollsEverythingBackAtTheStop(Way way) {
    Throwable thrown = assertStops(() -> load(way, DirtyClaims.LIMIT));

    assertThat(thrown).isInstanceOfAny(wrappersOfTheStop);
    assertThat(stored()).isEmpty();
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  @ParameterizedTest
  @MethodSource("ways")
  void keepsTheClaimsBeforeTheCutWhenTheStopCommits(Way way) {
    assertStops(() -> load(way, DirtyClaims.LIMIT + "&onStop=commit"));

    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS_BEFORE_THE_CUT);
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  private void load(Way way, String options) throws Exception {
    createClaimTables(way.keys());
    way.loader().load(url(options), DirtyClaims.ALL);
  }
}
