package dev.winnow.internal.dialect;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Builds row errors from what a message names. A message of another shape names nothing. */
public final class RowErrors {
  private RowErrors() {}

  public static RowError row(ErrorCode code) {
    return new RowError(code, null, List.of());
  }

  public static RowError constraint(ErrorCode code, @Nullable String constraint) {
    return new RowError(code, constraint, List.of());
  }

  public static RowError column(ErrorCode code, @Nullable String column) {
    return new RowError(code, null, listOf(column));
  }

  public static List<String> listOf(@Nullable String column) {
    return column == null ? List.of() : List.of(column);
  }

  /** The first group that takes part when the pattern matches from the message's start. */
  public static @Nullable String named(Pattern pattern, String message) {
    Matcher matcher = pattern.matcher(message);
    if (matcher.lookingAt()) {
      for (int group = 1; group <= matcher.groupCount(); group++) {
        if (matcher.group(group) != null) {
          return matcher.group(group);
        }
      }
    }
    return null;
  }
}
