package dev.winnow.proxy.server;

import java.lang.System.Logger.Level;
import java.util.Arrays;

/** The server's log, which never gets a password or a row's value. */
final class Log {
  private static final System.Logger LOG = System.getLogger("dev.winnow.proxy");
  private static final int MAX_CAUSES = 5;
  private static final int MAX_FRAMES = 30;

  private Log() {}

  static void info(String line) {
    LOG.log(Level.INFO, line);
  }

  static void warn(String line) {
    LOG.log(Level.WARNING, line);
  }

  /** Gives classes and frames but no messages, which may quote what a client sent. */
  static void fault(String what, Throwable thrown) {
    StringBuilder text = new StringBuilder(what);
    Throwable each = thrown;
    for (int depth = 0; each != null && depth < MAX_CAUSES; depth++) {
      text.append(depth == 0 ? ": " : "\n\tcaused by ").append(each.getClass().getName());
      Arrays.stream(each.getStackTrace())
          .limit(MAX_FRAMES)
          .forEach(frame -> text.append("\n\tat ").append(frame));
      each = each.getCause();
    }
    LOG.log(Level.ERROR, text.toString());
  }
}
