package dev.winnow.cli.load;

import dev.winnow.Reject;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Follows a load for the user: draws its progress, and keeps the first rejects to show. */
final class ProgressDisplay implements LoadListener, AutoCloseable {
  private static final int MAX_SHOWN = 10;
  private static final int WIDTH = 78;
  private static final int MEGABYTE = 1_000_000;

  private final @Nullable PrintWriter screen;
  private final List<Reject> firstRejects = new ArrayList<>();
  private @Nullable ProgressBar bar;
  private long rows;
  private long rejects;
  private long rowsStored;

  /** Without a screen, no bar is drawn. */
  ProgressDisplay(@Nullable PrintWriter screen) {
    this.screen = screen;
  }

  @Override
  public void started(long bytes) {
    PrintWriter out = screen;
    if (out != null) {
      bar =
          new ProgressBarBuilder()
              .setInitialMax(bytes)
              .setUnit("MB", MEGABYTE)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .continuousUpdate()
              .hideEta()
              .setConsumer(
                  new DelegatingProgressBarConsumer(
                      line -> out.append('\r').append(line).flush(), WIDTH))
              .build();
    }
  }

  @Override
  public void read(long moreBytes) {
    if (bar != null) {
      bar.stepBy(moreBytes);
    }
  }

  @Override
  public void sent(long moreRows) {
    rows += moreRows;
    if (bar != null) {
      bar.setExtraMessage(rows + " rows, " + rejects + " rejected");
    }
  }

  @Override
  public void rejected(Reject reject) {
    if (++rejects <= MAX_SHOWN) {
      firstRejects.add(reject);
    }
  }

  @Override
  public void failed(long stored) {
    rowsStored = stored;
  }

  List<Reject> firstRejects() {
    return firstRejects;
  }

  /** The rows that stay after a failure. */
  long rowsStored() {
    return rowsStored;
  }

  @Override
  public void close() {
    if (bar != null && screen != null) {
      bar.close();
      screen.append('\r').append(" ".repeat(WIDTH)).append('\r').flush();
    }
  }
}
