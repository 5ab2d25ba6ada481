package dev.winnow.internal.ledger;

import java.time.Duration;

/**
 * A sliding time, cut into slots. What is counted in a slot ages out together, so a window needs
 * the same room however much comes, and forgets nothing early.
 */
public record Window(Duration length) {
  private static final int SLOTS = 100;

  /** When what is counted now will have aged out. Both are in milliseconds. */
  long expiry(long now) {
    return start(now) + slot() + length.toMillis();
  }

  /** What was counted before this time has aged out by now. */
  long oldest(long now) {
    return start(now) - length.toMillis();
  }

  private long start(long now) {
    return now - Math.floorMod(now, slot());
  }

  private long slot() {
    return length.toMillis() / SLOTS;
  }
}
