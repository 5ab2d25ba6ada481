package dev.winnow.it.model.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Mixes loads with lone inserts, updates, deletes, reads, savepoints, scopes and borrowers. A
 * skipped row must harm nothing else, and no call may fail without a ground. {@code -Dwinnow.cases}
 * sets how many programs run on each database and front, and {@code -Dwinnow.seed} the first one's
 * seed. A program that fails is cut down before it is shown.
 */
class ProgramModelTest {
  private static final int ENOUGH_FOR_ALL_EVENTS = 60;
  private static final int CASES = Integer.getInteger("winnow.cases", ENOUGH_FOR_ALL_EVENTS);

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void throughTheDriver(Database kind) throws SQLException {
    check(kind, false);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void throughTheProxy(Database kind) throws SQLException {
    check(kind, true);
  }

  @Test
  void theModelFindsTheHarmThatTheRulesPrevent() throws SQLException {
    assertThat(findingsWith("dependentWrites=allow", 100))
        .contains(
            "HARM: [SKIPPED_KEY]",
            "HARM: [OTHER_WORK]",
            "HARM: [IDEMPOTENCY_KEY]",
            "HARM: [SHIFTED_KEYS]",
            "HARM: [OTHER_BORROWING]");
  }

  @Test
  void theModelFindsNeedlessRefusals() throws SQLException {
    assertThat(findingsWith("excludeTables=claims", 20)).contains("NEEDLESS_REFUSAL: DUPLICATE");
  }

  private Set<String> findingsWith(String option, int cases) throws SQLException {
    return new Programs(Database.H2, false, cases, option, folder).findings().keySet();
  }

  private void check(Database kind, boolean proxied) throws SQLException {
    Programs programs = new Programs(kind, proxied, CASES, "", folder);
    assertThat(programs.findings())
        .withFailMessage(() -> String.join("", programs.findings().values()))
        .isEmpty();
    if (CASES >= ENOUGH_FOR_ALL_EVENTS) {
      assertMeaningful(programs.events(), proxied && kind != Database.POSTGRESQL);
    }
  }

  /** Refusing nothing, or everything, must not pass. */
  private static void assertMeaningful(Map<Object, Integer> events, boolean alwaysReturnsKeys) {
    Set<Refusal> refusals = EnumSet.allOf(Refusal.class);
    if (alwaysReturnsKeys) {
      refusals.remove(Refusal.SHIFTED_KEYS);
    }
    assertThat(events.keySet()).containsAll(refusals);
    assertThat(events.get(ProgramRun.DIRTY_COMMIT)).as("%s", events).isGreaterThan(CASES);
    assertThat(events.get(ProgramRun.WRITE_BESIDE_SKIPPED_KEY))
        .as("%s", events)
        .isGreaterThan(CASES / 2);
  }
}
