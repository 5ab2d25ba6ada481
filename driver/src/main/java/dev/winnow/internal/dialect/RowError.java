package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.DatabaseError;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database error that one row is to blame for.
 *
 * @param constraint the constraint that the error names, spelled as in the table's facts
 * @param columns the columns that the error names, unqualified and unquoted
 */
public record RowError(ErrorCode code, @Nullable String constraint, List<String> columns) {
  public static RowError of(ErrorCode code) {
    return new RowError(code, null, List.of());
  }

  public static RowError ofConstraint(ErrorCode code, @Nullable String constraint) {
    return new RowError(code, constraint, List.of());
  }

  public static RowError ofColumn(ErrorCode code, @Nullable String column) {
    return of(code, null, column);
  }

  public static RowError of(ErrorCode code, @Nullable String constraint, @Nullable String column) {
    return new RowError(code, constraint, column == null ? List.of() : List.of(column));
  }

  /** Judges a setter's failure by what is the value's fault with any client. */
  public static @Nullable RowError ofBinding(DatabaseError error) {
    Throwable cause = error.getCause();
    if (cause instanceof UnsupportedOperationException || cause instanceof IllegalStateException) {
      return null;
    }
    if (cause instanceof RuntimeException) {
      return of(
          cause instanceof ArithmeticException ? ErrorCode.OUT_OF_RANGE : ErrorCode.BAD_VALUE);
    }
    return switch (error.state()) {
      case "22001" -> of(ErrorCode.TOO_LONG);
      case "22003" -> of(ErrorCode.OUT_OF_RANGE);
      case "07006", "22007", "22008", "22018" -> of(ErrorCode.BAD_VALUE);
      default -> null;
    };
  }

  /**
   * The first group that takes part when the pattern matches from the message's start; else null.
   */
  public static @Nullable String nameIn(Pattern pattern, String message) {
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
