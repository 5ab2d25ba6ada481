package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.DatabaseError;
import org.jspecify.annotations.Nullable;

/** The failures of a setter that are the value's fault with any client. */
public final class BindingErrors {
  private BindingErrors() {}

  public static @Nullable RowError rowError(DatabaseError error) {
    Throwable cause = error.getCause();
    if (cause instanceof UnsupportedOperationException || cause instanceof IllegalStateException) {
      return null;
    }
    if (cause instanceof RuntimeException) {
      return RowErrors.row(
          cause instanceof ArithmeticException ? ErrorCode.OUT_OF_RANGE : ErrorCode.BAD_VALUE);
    }
    return switch (error.state()) {
      case "22001" -> RowErrors.row(ErrorCode.TOO_LONG);
      case "22003" -> RowErrors.row(ErrorCode.OUT_OF_RANGE);
      case "07006", "22007", "22008", "22018" -> RowErrors.row(ErrorCode.BAD_VALUE);
      default -> null;
    };
  }
}
