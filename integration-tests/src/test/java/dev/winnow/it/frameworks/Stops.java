package dev.winnow.it.frameworks;

import java.sql.SQLException;

/** Finds Winnow's stop under a framework's own exceptions. */
final class Stops {
  private Stops() {}

  static boolean isStop(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException failure && "WN001".equals(failure.getSQLState())) {
        return true;
      }
    }
    return false;
  }
}
