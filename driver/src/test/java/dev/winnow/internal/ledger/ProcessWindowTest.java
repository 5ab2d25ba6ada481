package dev.winnow.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ProcessWindowTest {
  private static final long MINUTE = 60_000;

  private final Object key = new Object();
  private long now = -5 * MINUTE;

  private SharedCount.Standing add(long errors, long rows, String stop) {
    ProcessWindow writer = new ProcessWindow(key, new Window(Duration.ofMinutes(10)), () -> now);
    writer.add(errors, rows);
    return writer.sync(stop);
  }

  @Test
  void aSteadyStreamKeepsASteadyCount() {
    for (int minute = 1; minute < 10_000; minute++, now += MINUTE) {
      long minutes = Math.min(minute, 11);
      assertThat(add(2, 100, null))
          .isEqualTo(new SharedCount.Standing(2 * minutes, 100 * minutes, null));
    }
  }

  @Test
  void aStopHoldsUntilItsLastErrorHasAgedOutWhoeverRaisesItAgain() {
    add(5, 5, null);
    now += 9 * MINUTE;
    add(1, 1, "first");

    now += 10 * MINUTE;
    assertThat(add(0, 0, "again")).isEqualTo(new SharedCount.Standing(1, 1, "first"));

    now += MINUTE / 10;
    assertThat(add(0, 0, null)).isEqualTo(new SharedCount.Standing(0, 0, null));
  }
}
