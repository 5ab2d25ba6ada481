package dev.winnow.proxy.server;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Ends waits that have gone on too long. Its actions must not block. */
final class Watchdog implements AutoCloseable {
  /** An action that is still to come, unless this is closed first. */
  interface Alarm extends AutoCloseable {
    @Override
    void close();
  }

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, work -> daemon("winnow-watchdog", work));

  Watchdog() {
    timer.setRemoveOnCancelPolicy(true);
  }

  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  /** Acts after a time, or at once if the server has closed. */
  Alarm after(Duration time, Runnable action) {
    try {
      Future<?> due = timer.schedule(action, time.toMillis(), TimeUnit.MILLISECONDS);
      return () -> due.cancel(false);
    } catch (RejectedExecutionException closed) {
      action.run();
      return () -> {};
    }
  }

  /** Acts again and again, until the server closes. */
  void every(Duration time, Runnable action) {
    Runnable guarded =
        () -> {
          try {
            action.run();
          } catch (RuntimeException | Error fault) {
            // The timer would otherwise never run it again.
            Log.fault("The watchdog failed", fault);
          }
        };
    var unused =
        timer.scheduleWithFixedDelay(
            guarded, time.toMillis(), time.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Alarms that are set still go off. */
  @Override
  public void close() {
    timer.shutdown();
  }
}
