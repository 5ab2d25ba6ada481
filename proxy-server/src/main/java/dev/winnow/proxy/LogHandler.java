package dev.winnow.proxy;

import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/** Shows Winnow's log, an event a line, until it is closed. */
final class LogHandler extends Handler implements AutoCloseable {
  private final Logger winnow = Logger.getLogger("dev.winnow");
  private final @Nullable Level earlierLevel = winnow.getLevel();
  private final SimpleFormatter messages = new SimpleFormatter();
  private final PrintWriter out;

  LogHandler(PrintWriter out) {
    this.out = out;
    winnow.setLevel(Level.INFO);
    winnow.setUseParentHandlers(false);
    winnow.addHandler(this);
  }

  /** An exception's message may hold row values, so only its class is shown. */
  @Override
  public void publish(LogRecord event) {
    out.println(
        "%s %s %s%s"
            .formatted(
                event.getInstant().truncatedTo(ChronoUnit.MILLIS),
                event.getLevel().equals(Level.SEVERE) ? "ERROR" : event.getLevel().getName(),
                messages.formatMessage(event).replaceAll("\\R(?!\t)", " "),
                event.getThrown() == null
                    ? ""
                    : " (" + event.getThrown().getClass().getName() + ")"));
    flush();
  }

  @Override
  public void flush() {
    out.flush();
  }

  @Override
  public void close() {
    winnow.removeHandler(this);
    winnow.setUseParentHandlers(true);
    winnow.setLevel(earlierLevel);
  }
}
