package dev.winnow.proxy.postgres.copy;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * COPY reads {@code 5} as five minutes in a column of {@code interval minute}. As a parameter it is
 * five seconds, which that column cuts to zero.
 */
final class ShortIntervals {
  private static final int MAX_LENGTH = 256;
  private static final Pattern LAST_UNIT =
      Pattern.compile("interval.* (year|month|day|hour|minute)");
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(?:\\p{ASCII}*[\\s@])?[-+]?(?:\\d+\\.?\\d*|\\.\\d+)\\s*");
  private static final Pattern TWO_PART_TIME =
      Pattern.compile("(?:\\p{ASCII}*[\\s@])?[-+]?(\\d+:\\d+)(?:\\s\\p{ASCII}*)?");

  private ShortIntervals() {}

  /** The text that means the same in any column; null if this one does. */
  static @Nullable String inFull(String text, String declared) {
    if (text.length() > MAX_LENGTH) {
      return null;
    }
    if (declared.startsWith("interval minute to second")) {
      Matcher time = TWO_PART_TIME.matcher(text);
      return time.matches() ? new StringBuilder(text).insert(time.start(1), "0:").toString() : null;
    }
    Matcher unit = LAST_UNIT.matcher(declared);
    return unit.matches() && ENDS_IN_NUMBER.matcher(text).matches()
        ? text.stripTrailing() + " " + unit.group(1)
        : null;
  }
}
